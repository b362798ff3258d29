// size: 4000
function work(n) {
  const words = Array.from({ length: n }, (_, i) => "w" + (i * 7919).toString(36));
  return words.join(" ").match(new RegExp(words.map((word) => `\\b${word}\\b`).join("|"), "g")).length;
}
