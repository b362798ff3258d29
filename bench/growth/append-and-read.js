// size: 40000
function work(n) {
  let text = "";
  for (let i = 0; i < n; i++) text += text.endsWith(",") ? i : ",";
  return text.length;
}
