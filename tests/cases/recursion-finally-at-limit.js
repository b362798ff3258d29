// Checks that each frame runs its `finally` when compiled code exits at the stack limit.
let entered = 0, left = 0;
function dive(n, stop) {
  entered++;
  try { return n === stop ? 0 : step(n, stop) + 1; } finally { left++; }
}
function step(n, stop) { return dive(n + 1, stop); }
for (let i = 0; i < 30000; i++) dive(0, 3);
for (let round = 0; round < 3; round++) try { dive(0, -1); } catch (e) { console.log(e.name, entered === left); }
