// A variable that lives in a register must keep its old value for the operands that were read before an assignment.
function attempt(f) { try { return f(); } catch (e) { return e.name; } }
const checks = {
  binary(a) { return a + (a = 10) + a; },
  compound(a) { a += (a = 5); return a; },
  update(a) { return [a++ + a, a + a++, a = a++, a]; },
  argumentList(a) { return Array.of(a, a++, a, [a] = [7], a); },
  callee(a) { let f = x => "old " + x; return f(f = a); },
  receiver(a) { let o = { m() { return this === p; } }, p = o; return o.m(o = null); },
  storeBase(a) { let o = {}, p = o; o.x = o = a; return [p.x, o]; },
  storeKey(a) { const o = []; o[a] = a = 3; o[a++] = a; return o; },
  swap(a) { let b = 2; [a, b] = [b, a]; ({ a: b, b: a } = { a, b }); return [a, b]; },
  ownSource(a) { a = [[4, 5], 6]; let b; [a, b] = a; return [a, b]; },
  patternKey(a) { const o = []; for ([o[a] = a++] of [[], []]); return o; },
  logical(a) { let b = 0; a = b || a + 1; a = a && [a]; return a; },
  partial(a) { try { a = [a, (() => { throw 0; })()]; } catch {} try { a = `${a}${Symbol()}`; } catch {} return a; },
  discriminant(a) { switch (a) { case a++ + 1: return "new"; case 1: return "old"; } },
  finallyKeeps(a) { try { return a; } finally { a = 2; } },
  freshEachTurn(a) { const seen = []; for (let i = 0; i < 2; i++) { let x; seen.push(x); x = i; } return seen; },
  deadEachTurn(a) { const seen = []; for (let i = 0; i < 2; i++) { try { seen.push(x); } catch (e) { seen.push(e.name); } let x = i; } return seen; },
  loopCopies(a) { const fs = []; for (let i = 0, f = () => i; i < 2; i++) fs.push(f, () => i); return fs.map(f => f()); },
  staticBlock(a) { let r; [1, 2].map(x => x); class A { static { { let t = 1; } } static { var v; r = v; } } return r; },
  shadowedParameter(a, g = () => a) { var a; const first = a; a = 9; return [first, g()]; },
  earlyVar(a) { const g = () => v, before = g(); var v = 5; return [before, g()]; },
  numberSwitch(a) {
    return [-0, 0.5 + 0.5, 2.5, "1", 3, 9].map(v => { switch (v) { case 0: case 1: return v; case 2: case 3: return "high"; default: return "none"; } });
  },
};
for (let round = 0; round < 200; round++) {
  for (const [name, check] of Object.entries(checks)) {
    const result = JSON.stringify(attempt(() => check(1)));
    if (round % 199 === 0) console.log(name + " " + result);
  }
}
console.log((function () { var b = 1; return (this.b = 2); }).call({}));
