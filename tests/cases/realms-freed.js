// A realm outlives collections for as long as any of its functions or standard objects is held, however it is held.
const vm = process.getBuiltinModule("vm");

const holders = [
  ["let n = 0; Object.setPrototypeOf(() => [n++].map(String)[0], null)", (it) => it()],
  ["Math", (it) => it.hypot(3, 4)],
  ["[3, 1, 2]", (it) => it.toSorted().join()],
  ["(function* () { for (let i = 0; ; i++) yield new Set([i]).size + i; })()", (it) => it.next().value],
  ["/(?<a>b)/", (it) => it.exec("abc").groups.a],
  ["Object.create(null, { x: { get: () => typeof WeakRef } })", (it) => it.x],
  ["new Proxy({}, { get: () => Reflect.ownKeys({ k: 1 }) })", (it) => it.any[0]],
].map(([source, use]) => ({ value: vm.runInNewContext(source), use }));

for (let round = 0; round < 3; round++) {
  // These take the places of the realms that have died.
  for (let i = 0; i < 12; i++) vm.runInNewContext("var big = new Float64Array(1 << 20); JSON.stringify([i])", { i });
  console.log(holders.map(({ value, use }) => use(value)).join(" "));
}
