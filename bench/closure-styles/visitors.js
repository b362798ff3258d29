// Options objects with handlers, `this`-bound callbacks and pattern matching by table.
// expect: 1028999872
const match = (node, cases) => cases[node.type](node);
const evaluate = (node, scope) => match(node, {
  number: (n) => n.value,
  name: (n) => scope(n.index),
  add: (n) => evaluate(n.left, scope) + evaluate(n.right, scope),
  double: (n) => evaluate(n.left, scope) * 2,
});
const build = (depth, n) => depth === 0 ? (n & 1 ? { type: "number", value: n } : { type: "name", index: n & 3 })
  : n % 3 ? { type: "add", left: build(depth - 1, n * 2), right: build(depth - 1, n * 2 + 1) } : { type: "double", left: build(depth - 1, n + 1) };
function Meter() { this.total = 0; }
Meter.prototype.add = function (weight, value) { this.total = (this.total + weight * value) | 0; };
Meter.prototype.addAll = function (values, weight) { values.forEach(this.add.bind(this, weight)); values.forEach(function (v) { this.total ^= v; }, this); };
const tree = build(6, 1), values = Array.from({ length: 50 }, (_, i) => i * 3);
function oneRound() {
  const meter = new Meter();
  for (let i = 0; i < 40000; i++) meter.addAll(values, evaluate(tree, (index) => index + (i & 7)) & 15);
  return meter.total;
}
