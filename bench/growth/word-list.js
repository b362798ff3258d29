// size: 20000
function work(n) {
  const words = Array.from({ length: n }, (_, i) => "w" + (i * 7919).toString(36));
  return words.join(" ").match(new RegExp(`\\b(?:${words.join("|")})\\b`, "gi")).length;
}
