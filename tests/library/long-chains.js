// A chain of binary operators may be any length, and is evaluated from left to right.
const chain = (length, term) => Array.from({ length }, (_, index) => term(index)).join("");
for (const length of [255, 256, 257, 258, 513, 1_100]) {
  const run = (body) => new Function("x", "note", body)(1, (value) => (last = value));
  let last;
  console.log(
    run(`return 0 ${chain(length, (i) => (i % 3 ? `+ ${i}` : `- x * ${i}`))}`),
    run(`return (0.1 ${chain(length, () => "+ 0.2")} + "s" ${chain(length, () => "+ 1")}).length`),
    run(`x = x ${chain(length, (i) => (i % 200 ? "+ x" : "+ x++"))}; return x`),
    run(`return 0 ${chain(length, (i) => `|| note(${i === 254 ? "'hit'" : "''"})`)}`),
    last,
    run(`if (x ${chain(length, (i) => `&& note(${length - i - 1})`)}) return "all"; return "not all"`),
    run(`return null ${chain(length, () => "?? undefined")} ?? (0 ${chain(600, () => "+ x")})`),
    run(`return x ${chain(length, () => "!= null")} ${chain(length, () => "=== true")}`),
  );
}
function* pieces() {
  return yield* new (pieces.constructor)(`return 0 ${chain(700, () => "+ (yield)")}`)();
}
const running = pieces();
let step = running.next();
while (!step.done) step = running.next(2);
console.log(step.value);
console.log(eval(`"" ${chain(200_000, (i) => `+ "${i % 10}"`)}`).slice(-12), eval(`0 ${chain(200_000, () => "|| 0")} || 7`));
