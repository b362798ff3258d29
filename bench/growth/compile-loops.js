// compiled by: cranelift:300 llvm:10
let serial = 0;
function work(n) {
  const steps = Array.from({ length: n }, (_, i) => `for (let i = 0; i < a.length; i++) s = (s + a[i] * o.x + ${i}) & 0xffff;`);
  // Equal texts would share their code.
  const long = new Function("o", "a", "s", `${steps.join("\n")} return s + ${serial++};`);
  const list = [1, 2, 3];
  for (let run = 0; run < 12; run++) long({ x: run, y: 1, list }, list, run);
}
