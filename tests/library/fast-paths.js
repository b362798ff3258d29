// Each fast path must give the answer of the specification's steps, and stop applying when a script could see them.
const show = (...values) => console.log(values.map(value => JSON.stringify(value)).join(" "));

// A subclass takes the observable steps, and a plain regular expression does not.
class Observed extends RegExp {}
let differences = 0, comparisons = 0;
for (const source of ["", "a*", "(?<x>a)|(b)", "\\b", "(?=a)", ".", "$", "a*?", "😀|\\s"]) {
  for (const flags of ["", "g", "y", "gy", "gu", "gd"]) {
    for (const text of ["", "a", "aab ba", "b😀a😀"]) {
      const [plain, observed] = [RegExp, Observed].map(Class => {
        const pattern = new Class(source, flags);
        return JSON.stringify([
          text.replace(pattern, "[$&|$1|$02|$<x>|$`|$'|$$|$0]"), pattern.lastIndex,
          text.replace(pattern, (...parts) => JSON.stringify(parts)), pattern.lastIndex,
          text.split(pattern), text.split(pattern, 2), text.match(pattern), text.search(pattern),
          pattern.test(text), pattern.lastIndex,
        ]);
      });
      comparisons++;
      if (plain !== observed) differences++;
    }
  }
}
show(comparisons, differences);

show(new RegExp("\\\n/[/]").source);
const frozen = Object.freeze(/a/g);
try { "a".replace(frozen, "b"); } catch (error) { show(error.name); }
const shadowed = /a/;
shadowed.exec = () => null;
show(shadowed.test("a"), "a".replace(shadowed, "b"));
/(\d+)-(\d+)/.test("x 12-34 y");
show(RegExp.$1, RegExp.$2, RegExp.$3, RegExp.leftContext, RegExp.rightContext, RegExp.lastParen, RegExp.input);
Object.defineProperty(RegExp.prototype, "global", { value: false });
show("aa".replace(/a/g, "b"), "aa".match(/a/g));
RegExp.prototype.exec = () => null;
show(/a/.test("a"), "a-b".split(/-/));

// Iterators keep their place while the table is rebuilt under them.
const numbers = new Set(Array.from({ length: 1000 }, (_, index) => index)), seen = [];
for (const number of numbers) {
  seen.push(number);
  if (number === 3) for (let index = 0; index < 997; index++) numbers.delete(index);
  if (number === 998) { numbers.clear(); numbers.add(-0).add("end"); }
}
show(seen);
const keys = new Map([[1, "int"], [NaN, "nan"], [2n ** 70n, "big"], ["ab".repeat(20), "rope"], [undefined, undefined]]);
show(keys.get(0.5 + 0.5), keys.get(0 / 0), keys.get(1n << 70n), keys.get("€".concat("ab".repeat(20)).slice(1)), [...keys.values()].length);

// Elements are converted, or moved as bytes, also within one buffer.
const bytes = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 200);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
show([...bytes], [...new Uint8ClampedArray(Int8Array.of(-1, 1))], [...new Int8Array(Uint8Array.of(255))]);
console.log(Float32Array.of(NaN, 1, 0, -0, -Infinity, -2).sort().join(), BigInt64Array.of(1n, -1n).sort().join());
show([...Int16Array.of(3, -1, 2, 5, 4).sort((a, b) => b - a)]);

show(JSON.parse('{"b":1,"0":2,"b":3,"__proto__":[1e2,-0,"\\ud800é€"]}'), "ab".padStart(7, "xyz"), "ΑΣ İ ß".toLowerCase(), "ÿßµ".toUpperCase());
const changing = { a: { toJSON() { delete changing.b; changing.c = 4; changing.d = 5; } }, b: 2, c: 3 };
show(changing, JSON.parse('[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7,"a":8}]'));
show(["b", "A", "é", "a", "Z", "e", "10", "9"].sort((a, b) => a.localeCompare(b)));
