// `eval`, `with`, functions in blocks, mapped `arguments`, and the values of statements.
function show(name, f) { let r; try { r = JSON.stringify(f()); } catch (e) { r = e.name; } console.log(name + " " + r); }
var x = "global";
show("eval adds a variable", () => (function () { const g = () => x, before = g(); eval("var x = 'local'"); return [before, g(), delete x, g()]; })());
show("eval in parameters", () => (function (a = eval("var x = 1"), g = () => x) { var x = 2; return [g(), x]; })());
show("eval meets a let", () => { let x; { eval("var x"); } });
show("eval hides the callee", () => (function f() { eval("var f = 1"); return f; })());
show("strict eval keeps its own", () => (function () { "use strict"; eval("var x = 1"); return x; })());
show("nested eval", () => (function (a) { return eval("let b = 2; eval('() => [a, b, this.c, arguments.length]')")(); }).call({ c: 3 }, 1));
show("eval in a class", () => { class A { m() { return 1; } } class B extends A { #p = 2; constructor() { eval("super()"); } m() { return eval("super.m() + this.#p"); } } return new B().m(); });
show("eval outside a class", () => eval("this.#p"));
show("with", () => { let x = 1, o = { x: 2, f() { return this === o; } }; with (o) { x = 3; return [x, o.x, f()]; } });
show("unscopables", () => { let keys = 1; with ([]) return keys; });
show("block function", () => (function () { const before = typeof f; { f = 1; function f() {} f = 2; } return [before, f]; })());
show("blocked hoisting", () => (function () { let f = 1; { function f() {} } return f; })());
show("mapped", () => (function (a, b) { a = 5; arguments[1] = 6; return [arguments[0], b, arguments.length]; })(1, 2));
show("mapped through a call", () => (function (a) { arguments[1](); return a; })(1, function () { this[0] = 7; }));
show("completion values", () => ["1; if (0) 2", "1; var y = 2", "2; do { 3; continue } while (0)", "try { 4 } finally { 5 }", "l: try { 6 } finally { 7; break l }", "'text'"].map(s => (0, eval)(s)));
show("disposal", () => {
  const log = [], resource = name => ({ [Symbol.dispose]() { log.push(name); throw name; } });
  try { using a = resource("a"), none = null, b = resource("b"); throw "body"; } catch (e) { log.push([e.error, e.suppressed.error, e.suppressed.suppressed]); }
  return log;
});
