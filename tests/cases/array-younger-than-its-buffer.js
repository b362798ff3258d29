// A collection can fall between an array's buffer and the array. Such an array then gets fresh values, and dies young.
let kept = null;
function build(i) {
  const list = [i, i];
  kept = list;
  list[0] = { i };
  list[1] = "n" + i;
  kept = null;
  return list[0].i + list[1].length;
}
function gather(n) {
  const list = [];
  for (let i = 0; i < n; i++) list.push({ i });
  kept = list;
  list[0] = { i: n };
  kept = null;
  return list[0].i;
}
let sum = 0;
for (let i = 0; i < 30000; i++) sum += build(i) + gather(1 + (i % 5));
console.log(sum);
