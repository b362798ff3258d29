// A callee that never ran is inlined inside try.
let calls = 0, errors = 0;
function log() { with ({}) calls++; } // any call that is not inlined
function guarded(enabled, task, n) {
  if (enabled) try { task(); log(); return 2; } catch { return 3; } if (n & 2) return 4; if (n & 1) return 3; return 3;
}
function usual() { calls++; }
function rare() { calls--; } // never runs, so its inlined body is one exit
function outer(enabled, n) { return guarded(enabled, rare, n); }
for (let i = 0; i < 1000; i++) guarded(true, i % 10 ? usual : null, i);
let sum = 0;
for (let i = 0; i < 100000; i++) sum += outer(i < 0, i);
console.log(sum, calls, errors);
