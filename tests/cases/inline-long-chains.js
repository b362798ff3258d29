// The compiler follows chains that are as long as a function, with the script at the end of its stack.
const list = new Function("x", "let o = null;" + "o = { p: o };".repeat(1500) + "if (x === 0.5) return o; return x");
const sum = new Function("x", "x = (x & 1) + 0.5 - 0.5; return (" + "(x & 1) + ".repeat(1000) + "0) | 0");
const bound = new Function("f", "f = f.bind(null);".repeat(500) + "return f(1)");
const called = new Function("f", "return f.call.call(" + "f.call, ".repeat(500) + "f, null, 2)");
const identity = (x) => x;
let result;
function work() {
  for (let i = 0; i < 40; i++) result = [list(i), sum(i), bound(identity), called(identity)];
}
(function down() {
  try {
    down();
  } catch {
    for (let i = 0; i < 40; i++) list(i), sum(i);
  }
})();
work();
console.log(result.join());
