// Checks that a buffer survives while a loop that allocates holds only a pointer derived from it.
function boxes(n) { return Array.from({ length: n }, (_, i) => ({ i })); }
function overElements(offset) {
  const items = boxes(40), kept = [];
  for (let i = offset; i < offset + 40; i++) kept[0] = { v: items[i - offset].i + (kept[0] ? kept[0].v : 0) };
  return kept[0].v;
}
function overBytes(offset) {
  const bytes = new Float64Array(400).fill(0.5), kept = [];
  for (let i = offset; i < offset + 400; i++) kept[0] = [bytes[i - offset] + (kept[0] ? kept[0][0] : 0)];
  return kept[0][0];
}
function overText(offset) {
  const text = "ab".repeat(150) + offset, kept = [];
  for (let i = offset; i < offset + 300; i++) kept[0] = { v: text.charCodeAt(i - offset) + (kept[0] ? kept[0].v : 0) };
  return kept[0].v;
}
for (const f of [overElements, overBytes, overText]) {
  let total = 0;
  for (let round = 0; round < 600; round++) total += f(1000000 + round);
  console.log(f.name, total);
}
