// The last use of a typed array comes after a duplicated block and a collection.
let a = 0, b = 0, sink;
const other = new Int32Array(4);
function make() { with ({}) { const t = new Int32Array(256); t[1] = 7; return t; } } // not inlined
function f(c) {
  const t = make();
  let odd;
  if (c & 1) { a = 1; odd = true; } else { b = 1; odd = false; }
  const first = t[1]; // this block is duplicated, so the data pointer becomes a phi
  if (odd) a = 2; else b = 2;
  sink = new Array(2000); // a collection here frees `t`
  other[0] = first;
  return t[1];
}
let wrong = 0;
for (let i = 0; i < 20000; i++) if (f(i) !== 7) wrong++;
console.log("wrong reads:", wrong);
