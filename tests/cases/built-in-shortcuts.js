// The usual cases of some built-ins need no call. The others must still get one.
const values = [0, -0, 1, 0.5 + 0.5, NaN, 0 / 0, "a", "ab".slice(0, 1), "1", 1n, 2n ** 70n, 2n ** 70n, null, undefined, true, [], {}];
const same = (a, b) => Object.is(a, b);
const number = (x) => Number(x);
const tag = (x) => Object.prototype.toString.call(x);
const sorted = (list) => list.sort().join();
const unique = (list) => Array.from(new Set(list)).join();
const pairs = (list) => [...new Map(list)].join(";");
for (let i = 0; i < 30000; i++) {
  same(i, i), same("a", "b"), number(i), tag([]), tag("text");
  sorted(["b", "a"]), unique(i & 1 ? [1, 1] : []), pairs([[1, 2]]);
}
for (const a of values) console.log(values.map((b) => +same(a, b)).join(""), number(a), tag(a));

Array.prototype[Symbol.toStringTag] = "List";
String.prototype[Symbol.toStringTag] = "Text";
console.log(tag([]), tag("text"), tag(new Proxy([], {})));
delete Array.prototype[Symbol.toStringTag];
console.log(tag([]), tag(Object.assign([], { [Symbol.toStringTag]: "Own" })));

console.log(["Infinity", "Inf", "e5", "x10", "0x10", " 1", "NaN", "é", ""].map(number).join());

const long = "z".repeat(300);
console.log(sorted([]), sorted(["b", "é", "\u0100", "a" + "b".repeat(20), "a", ""]), sorted([long + "b", long, "a"]).length);
console.log(sorted(["b", , "a", undefined]), sorted(["b", 10, 9]), sorted([..."qwertyuiopasdfghjklz"]));
try {
  sorted(Object.freeze(["b", "a"]));
} catch (error) {
  console.log(error.name);
}

const set = new Set([1, 2, 3, 4]);
set.delete(2);
console.log(unique(set), unique("hello"), unique(null), pairs(undefined));
const add = Set.prototype.add;
Set.prototype.add = function (x) { return add.call(this, x * 2); };
console.log(unique([1, 1, 2]));
Set.prototype.add = 5;
try {
  unique([]);
} catch (error) {
  console.log(error.name);
}
Set.prototype.add = add;
Set.prototype[Symbol.iterator] = function* () { yield "patched"; };
console.log(unique([1]));
