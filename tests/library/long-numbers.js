// Long literals and texts are rounded once, and big integers of any size convert and divide exactly.
const zeros = (count) => "0".repeat(count);
for (const text of [`0b1${zeros(52)}1${zeros(20)}1`, `0b1${zeros(52)}1${zeros(21)}`, `0o4${zeros(17)}2${zeros(9)}1`, "0x10000000000000801", `0x${"f".repeat(256)}`]) {
  console.log(eval(text), eval(text) === Number(text), eval(text) === Number(eval(`${text}n`)));
}
console.log(0x1_0000_0000_0000_0801, eval("[017, 019, 019.5, 0777777777777777777777777]").join());
console.log([-1e10, -12345, -2, 0, 1].map(Math.acosh).join());
for (const values of [[2, 3, 6], [1e200, 1e200, 1e200, 1e200], [NaN, Infinity, 1], [1, NaN, 2], [NaN, 0, 0], [-0, -0, -0], [-3], []]) {
  console.log(Math.hypot(...values));
}
console.log(["1-2", "-Infinityx", "1e+", ".5.5", "-.", "1€"].map(parseFloat).join(), parseInt(zeros(2000) + "12€"), parseInt("0"), parseInt(""));

const prime = 1000003n;
const large = -(7n ** 250_001n), other = 3n ** 200_000n + 1n;
const text = large.toString();
console.log(text.length, text.slice(0, 20), text.slice(-20), BigInt(text) === large, eval(`${text}n`) === large, text == large);
console.log((10n ** 50_000n).toString() === `1${zeros(50_000)}`, large.toString(7) === `-1${zeros(250_001)}`, (-6n) ** 300_001n % prime);
console.log((large * other) % prime, (large / other) % prime, (large % other) % prime, (large / -other) % prime);
console.log(eval(`0x${other.toString(16)}n`) === other, Object.keys(eval(`({ 0x${zeros(2000)}ffn: 1 })`))[0], BigInt(`0b1${zeros(4_200_000)}`) >> 4_199_999n);
console.log(BigInt(zeros(6_000_000) + "5"), BigInt(" -0 "), 1n < "9".repeat(6_000_000), 1n < "-" + "9".repeat(6_000_000));
