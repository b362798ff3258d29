// An array that is allocated late keeps elements of the kind that it says it has, also when its loop never ran.
function scaled(count) {
  const list = [5];
  for (let i = 0; i < count; i++) list[0] = list[0] * 1.5;
  return list;
}
function chosen(first, second, fraction) {
  const list = [7];
  if (first) list[0] = fraction * 0.5;
  if (second) list[0] = fraction * 0.25;
  return list;
}
function readInteger(list) {
  with ({}); // not inlined
  return firstOf(list);
}
const firstOf = (list) => list[0] | 0;
let sum = 0;
for (let i = 0; i < 20000; i++) sum += scaled(3)[0] + chosen(i & 1, i & 2, i + 0.5)[0] + readInteger([i]);
console.log(sum, readInteger(scaled(0)), readInteger(chosen(false, false, 0.5)));

// The same where the loop is entered from a phi of unknown values, and where its element goes on into one.
function rebuilt(count, first, a, b) {
  let list = [first ? a : b];
  for (let i = 0; i < count; i++) list = [0.75 + i];
  return list;
}
function overwritten(count, withText, reads) {
  const list = [5];
  for (let i = 0; i < count; i++) list[0] = 0.75 + i;
  if (withText) list[0] = "text";
  let other = 0;
  for (let i = 0; i < 2; i++) other += i;
  return reads ? list[0] : other;
}
const seen = new Set();
for (let i = 0; i < 20000; i++) {
  rebuilt(2, false, 5, 5), rebuilt(1, true, 5, 5), overwritten(2, false, false), overwritten(0, true, false);
  seen.add(readInteger(rebuilt(0, i & 1, 5, 5))).add(overwritten(0, false, true));
}
console.log([...seen].join());
