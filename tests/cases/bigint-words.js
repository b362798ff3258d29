// Each operator is warmed up on integers of one size, and then meets the edges of both kinds of word, and wider ones.
const edges = [0n, 1n, 2n, 3n, 63n, 64n, 65n, 255n];
for (const bit of [31n, 32n, 53n, 63n, 64n, 127n, 128n, 256n]) edges.push((1n << bit) - 1n, 1n << bit, (1n << bit) + 1n);
edges.push(...edges.slice(1).map((edge) => -edge), 3n ** 400n, -(7n ** 300n));

const warmUps = [
  [1000n, 7n],
  [-1000n, 7n],
  [0xfedcba9876543210n, 7n],
  [0xfedcba9876543210n, 0xf123456789abcdefn],
  [-0x7edcba9876543210n, 0x7123456789abcdefn],
  [3n ** 150n, 5n],
];

const bodies = [
  ...["+", "-", "*", "/", "%", "&", "|", "^", "<", "<=", ">", ">=", "==", "==="].map((op) => `a ${op} b`),
  "a << b % 300n",
  "a >> b % 300n",
  "a ** (b % 5n)",
  "-a",
  "~a",
  "a++ + a",
  "--a",
  "a > 0n",
  "0n >= a",
  "a < Number(b)",
  "5 >= a",
  "Number(a)",
  "Number(a & 0xffffn)",
  "Number(BigInt.asIntN(64, a))",
  "Number(BigInt.asUintN(64, a))",
  "BigInt(Number(a) / 2)",
  "!(a & b)",
  "(a * b + a) & 0xffffffffffffffffn",
  "(a * b) % (b | 1n)",
  "(a * b + a) % 0xffffffffffffffc5n",
  "(a + b) % 0xffffffffffffffc5n",
  "(a * b) >> 70n",
  "(a * b + 1n) % 2n ** 64n",
  "(a - b) % 256n + a % 1n",
  "a.toString(Number(b & 31n) + 2)",
  "BigInt(String(a)) + BigInt('0x' + b.toString(16))",
  "BigInt.asUintN(64, (a << 13n) | (a >> 51n))",
  "BigInt.asIntN(64, a * b - (a ^ b))",
  "BigInt.asIntN(7, a - b) + BigInt.asUintN(33, a * a * b)",
  "BigInt.asIntN(Number(b & 255n), a) + BigInt.asUintN(Number(b & 255n), a)",
  "(signed[0] = a * b, unsigned[0] = a + b, signed[0] + unsigned[0])",
];

let hash = 0;
function note(value) {
  const text = String(value);
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
}

globalThis.signed = new BigInt64Array(1);
globalThis.unsigned = new BigUint64Array(1);
for (const body of bodies) {
  hash = 0;
  warmUps.forEach(([left, right], kind) => {
    const operate = new Function("a", "b", `try { return ${body}; } catch (error) { return error.name; } // ${kind}`);
    for (let i = 0; i < 150; i++) operate(left, right);
    // The first edge that leaves native code differs from one kind to the next.
    for (let i = 0; i < edges.length; i++) {
      for (let j = (i + kind) % 6; j < edges.length; j += 6) note(operate(edges[(i + 11 * kind) % edges.length], edges[j]));
    }
    for (const odd of [1, "2", undefined, { valueOf: () => 3n }]) note([operate(odd, right), operate(left, odd)]);
  });
  console.log(body, hash);
}

// An exit in the middle of an expression needs the wide results that native code never made.
function mix(state, key, odd) {
  const product = state * 0x9e3779b97f4a7c15n;
  const sum = (product << 7n) - product * key;
  const small = odd + 1;
  return small === 1 ? sum & 0xffffffffffffffffn : [product, sum, small];
}
let state = 0xf000000000000001n;
for (let i = 0; i < 30000; i++) state = mix(state, -5n, 0) | 0x8000000000000001n;
console.log(state, mix(state, -5n, "x"));

// Loop variables are words, whatever they start as.
function fibonacci(a, b, count) {
  for (let i = 0; i < count; i++) [a, b] = [b, a + b];
  return [a, b];
}
function stir(value, count) {
  const seen = [];
  for (let i = 0n; i < count; i++) {
    value = i & 1n ? BigInt.asUintN(64, value * 6364136223846793005n + i) : (value ^ (value >> 7n)) & 0xffffffffffffffffn;
    if (i % 16n === 0n) seen.push(value);
  }
  return [value, ...seen];
}
for (let i = 0; i < 3000; i++) fibonacci(0n, 1n, 40), stir(0xf00000000000000fn, 20n);
console.log(fibonacci(0n, 1n, 92), fibonacci(-1n, -1n, 200), fibonacci(1, 2, 3), fibonacci("a", 1n, 2));
console.log(stir(1n, 40n), stir(-5n, 3n), stir(1n << 80n, 3n), stir(undefined, 0n));

const { asUintN } = BigInt;
const wrap = (value) => BigInt.asUintN(8, value);
for (let i = 0; i < 30000; i++) wrap(300n);
console.log(wrap("258"), wrap(true));
BigInt.asUintN = (bits, value) => asUintN(bits + 1, value);
console.log(wrap(300n));
