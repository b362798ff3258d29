// size: 4000
// Each call has words of its own, or the second would find its pattern compiled already.
let calls = 0;
function work(n) {
  const first = "uvwxyz"[calls++ % 6];
  const words = Array.from({ length: n }, (_, i) => first + (i * 7919).toString(36));
  return words.join(" ").match(new RegExp(words.map((word) => `\\b${word}\\b`).join("|"), "g")).length;
}
