// compiled by: cranelift:300 llvm:30
let serial = 0;
function work(n) {
  const steps = Array.from({ length: n }, (_, i) => `s = (s * 3 + o.x + a[${i % 3}]) & 0xffff; o.y = { sum: s + ${i} }.sum; o.last = String(s);`);
  // Equal texts would share their code.
  const long = new Function("o", "a", "s", `${steps.join("\n")} return s + ${serial++};`);
  const list = [1, 2, 3];
  for (let run = 0; run < 12; run++) long({ x: run, y: 1, list }, list, run);
}
