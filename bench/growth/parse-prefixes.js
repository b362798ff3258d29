// size: 40000
function work(n) {
  let sum = 0;
  for (let text = "1-".repeat(n); text; text = text.slice(2)) sum += parseFloat(text);
  return sum;
}
