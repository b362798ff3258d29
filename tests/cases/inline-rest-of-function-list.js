// A rest pattern over a list of functions keeps every element, also when its loop is unrolled only in part.
const steps = [() => 1, () => 2];
function count() {
  const [...all] = steps;
  return all.length;
}
function counts() {
  const seen = new Set();
  for (let i = 0; i < 20000; i++) seen.add(count());
  return [...seen].join();
}
for (const more of [0, 1, 4]) {
  for (let i = 0; i < more; i++) steps.push(() => 3);
  console.log(counts());
}

const eight = Array.from({ length: 8 }, (_, i) => () => i);
function lengths() {
  const [, ...a] = eight, [, ...b] = eight, [, ...c] = eight, [, ...d] = eight, [, ...e] = eight, [, ...f] = eight;
  return [a, b, c, d, e, f].map((rest) => rest.length).join();
}
const seen = new Set();
for (let i = 0; i < 5000; i++) seen.add(lengths());
console.log([...seen].join(" "));
