// A push stream with method chaining, and a tree folded in continuation-passing style.
// expect: 284196523
class Stream {
  constructor(run) { this.run = run; }
  static range(n) { return new Stream((emit) => { for (let i = 0; i < n; i++) emit(i); }); }
  map(f) { return new Stream((emit) => this.run((x) => emit(f(x)))); }
  filter(test) { return new Stream((emit) => this.run((x) => { if (test(x)) emit(x); })); }
  flatMap(f) { return new Stream((emit) => this.run((x) => f(x).run(emit))); }
  sum() { let total = 0; this.run((x) => { total += x; }); return total; }
}
const grow = (depth) => (depth ? { left: grow(depth - 1), right: grow(depth - 1), value: depth } : null);
const fold = (tree, k) => (tree ? fold(tree.left, (l) => fold(tree.right, (r) => k(l + r + tree.value))) : k(0));
const tree = grow(5);
function oneRound() {
  let total = 0;
  for (let i = 0; i < 20000; i++) {
    total += Stream.range(40).filter((x) => x % 3 !== i % 3).flatMap((x) => Stream.range(x & 7).map((y) => x * y)).map((x) => x + 1).sum();
    total += fold(tree, (sum) => sum + i);
  }
  return total;
}
