// compiled by: cranelift:300 llvm:3
let serial = 0;
function work(n) {
  const steps = Array.from({ length: n }, (_, i) => `{ const odd = (s + ${i}) & 1 ? o.x >= 0 : false; if (odd) s = (s + o.y) & 0xffff; else o.last = [s++]; }`);
  // Equal texts would share their code.
  const long = new Function("o", "a", "s", `${steps.join("\n")} return s + ${serial++};`);
  const list = [1, 2, 3];
  for (let run = 0; run < 12; run++) long({ x: run, y: 1, list }, list, run);
}
