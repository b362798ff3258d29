// Generators and async functions go on in native code, on their saved registers. Then that code exits or is replaced.
function* sums(step) {
  let total = 0;
  try {
    for (;;) total += step(yield total);
  } finally {
    yield "finally " + total;
  }
}
const settings = { scale: 1 };
function scaled(n) { return n * settings.scale * factor; }
var factor = 1;
function drive(generator, last) {
  generator.next();
  for (let i = 0; i < 30000; i++) generator.next(1);
  return JSON.stringify([last(generator), generator.next(1), generator.next(1)]);
}
console.log(drive(sums(scaled), (generator) => generator.next(0.5)));
console.log(drive(sums(scaled), (generator) => generator.next({ valueOf() { factor = 2; return 1; } })));
console.log(drive(sums(scaled), (generator) => generator.return(7)));
console.log(drive(sums(scaled), (generator) => {
  generator.next({ valueOf() { try { generator.next(); } catch (error) { console.log(error.name); } return 1; } });
}));

async function wait(value, isLate) {
  if (value === undefined) return "never waited";
  const first = await value;
  return isLate ? first + (await Promise.reject("!").catch((reason) => reason)) : Promise.resolve(first);
}
// Resolving with a promise skips the resolving functions only while nobody could tell.
async function order(make) {
  const seen = [];
  new Promise((resolve) => resolve(make())).then((value) => seen.push(value), (reason) => seen.push("not " + reason));
  for (let tick = 0; tick < 5; tick++) seen.push(await tick);
  return seen.join();
}
(async () => {
  for (let i = 0; i < 30000; i++) await wait(i, false);
  console.log(await wait("late", true), await wait());
  console.log(await order(() => Promise.resolve("a")), await order(() => Promise.reject("b")));
  class Loud extends Promise { constructor(run) { super(run); console.log("made"); } }
  console.log(await order(() => Loud.resolve("c")));
  Object.defineProperty(Promise, Symbol.species, { value: Loud });
  console.log(await order(() => Promise.resolve("d")));
})();
