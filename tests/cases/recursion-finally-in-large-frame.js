// A compiled function with many variables overflows the stack.
const names = Array.from({ length: 300 }, (_, i) => "v" + i);
let open = 0, caught = 0;
const walk = eval(`(function walk(n) { "use strict";
  if (n < -1) { var ${names.map((v) => v + " = n")}; return ${names.join("+")}; }
  open++;
  try { return n === 0 ? 0 : walk(n - 1) + 1; } catch (e) { caught++; throw e; } finally { open--; }
})`);
for (let i = 0; i < 50000; i++) walk(5);
try { walk(1e9); } catch (error) { console.log(error.name); }
console.log("finally blocks skipped:", open);
