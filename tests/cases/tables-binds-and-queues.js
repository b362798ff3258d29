// Small tables of handlers, functions fresh from bind, number tests and long queues, each with a late surprise.
const dispatch = (name, x) => ({ twice: () => x * 2, next: () => x + 1, same: () => x })[name]();
const scale = function (factor, x) { return this.base + factor * x; };
const bound = (target, self, x) => target.bind(self, 3)(x);
const classify = (x) => Number.isInteger(x) + 2 * Number.isFinite(x) + 4 * Number.isNaN(x);
const point = (text, index) => text.codePointAt(index);

let total = 0;
for (let i = 0; i < 60000; i++) {
  total += dispatch(["twice", "next", "same"][i % 3], i) + bound(scale, { base: 1 }, i) + classify(i / 2) + point("abc", i % 3);
}
console.log(total);
console.log(dispatch("tw".concat("ice"), 4), dispatch("toString", 1));
try { dispatch("missing", 1); } catch (error) { console.log(error.name); }
console.log(bound(function (a, b) { "use strict"; return [this, a, b].join(); }, 7, 8), bound(Math.max, null, 9));
try { bound({ bind: Function.prototype.bind }, null, 1); } catch (error) { console.log(error.name); }
console.log([NaN, Infinity, -0, 1e300, "1", null, undefined, {}, 1n].map(classify).join());
console.log(point("a😀", 1), point("a😀", 2), point("a", 5));

const queue = [], seen = new Map();
let sum = 0;
for (let i = 0; i < 200000; i++) {
  queue.push({ i }, { i: -1 });
  sum += queue.shift().i + queue[0].i + seen.set(i & 7, i).get(i & 7) + seen.size;
  if (i === 1000) queue.unshift({ i: 5 });
  if (i === 2000) queue.length = 100;
}
console.log(sum, queue.length, queue[0].i, queue.at(-2).i);
