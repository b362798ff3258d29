// size: 20000
function work(n) {
  const text = "é".repeat(n);
  let order = 0;
  for (let i = 0; i < n; i++) order += text.localeCompare("a");
  return order;
}
