// Each method is warmed up on plain operands, and then meets every edge.
const methods = {
  at: (text, a) => text.at(a),
  codePointAt: (text, a) => text.codePointAt(a),
  slice: (text, a, b) => text.slice(a, b) + text.slice(a).length,
  substring: (text, a, b) => text.substring(a, b) + text.substring(a).length,
  substr: (text, a, b) => text.substr(a, b) + text.substr(a).length,
  startsWith: (text, a) => [text.startsWith("ab"), text.startsWith("λ", a), text.startsWith("", a)],
  endsWith: (text, a) => [text.endsWith("bc"), text.endsWith("b", a), text.endsWith("abcabcab", a)],
  search: (text, a) => [text.indexOf("c", a), text.indexOf("cab"), text.includes("λa", a), text.lastIndexOf("ab", a)],
  pad: (text, a) => [text.padStart(a % 90), text.padEnd(a % 90, "xy"), text.padStart(a % 90, "λ"), text.padEnd(9, "")],
  repeat: (text, a) => text.repeat(a % 40),
  cases: (text) => [text.toUpperCase(), text.toLowerCase(), text.trim(), text.trimStart(), text.trimEnd()],
  split: (text) => [text.split("b"), text.split(""), text.split("ca"), text.toString()],
  uri: (text) => [encodeURIComponent(text), encodeURI(text), decodeURI(text), decodeURIComponent(text)],
  fromCodePoint: (text, a) => String.fromCodePoint(a),
  localeCompare: (text) => ["abc", "ABC", "aBd", "ab"].map((other) => /^\w+$/.test(text) && text.localeCompare(other)),
  iterate: (text) => {
    const lengths = [];
    for (const c of text) lengths.push(c.length);
    return [lengths, [...text]];
  },
};
const long = "abcabcabcabcabcabcabcabcabcabc";
const texts = ["abc", "", "aBc", " ÿaß\t", "λab😀c\ud83d", "a%2Fb%C3%A9/?", "%C3"];
texts.push(long + long, ("λ" + long).slice(1));
const integers = [0, 1, 3, 4, 70, -1, -2, -70, 0x1f600, 2 ** 31 - 1, -(2 ** 31)];
const others = [undefined, 1.5, -0.5, NaN, Infinity, "1", null];

function digest(method, receivers, positions) {
  let hash = 0;
  for (const text of receivers) {
    for (const a of positions) {
      for (const b of method.length > 2 ? positions : [0]) {
        let result;
        try {
          result = JSON.stringify(method(text, a, b)) ?? "undefined";
        } catch (error) {
          result = error.name;
        }
        for (let index = 0; index < result.length; index++) hash = (hash * 31 + result.charCodeAt(index)) | 0;
      }
    }
  }
  return hash;
}

for (const [name, method] of Object.entries(methods)) {
  const hashes = [];
  const oddReceivers = [new String("boxed"), undefined];
  for (const [receivers, positions] of [[texts, integers], [texts, others], [oddReceivers, integers]]) {
    for (let turn = 0; turn < 1500; turn++) method("abcabc", turn & 3, 5);
    hashes.push(digest(method, receivers, positions));
  }
  console.log(name, ...hashes);
}

// A patched iterator is seen by loops that are already compiled, and by spreading.
function firstTwo(text) {
  let result = "";
  for (const c of text) if ((result += c).length > 1) break;
  return result;
}
for (let turn = 0; turn < 3000; turn++) firstTwo("abc");
const prototype = Object.getPrototypeOf(""[Symbol.iterator]());
prototype.return = () => (console.log("closed"), {});
console.log(firstTwo("xyz"));
delete prototype.return;
const next = prototype.next;
for (const other of [[].values(), {}, prototype]) {
  try {
    next.call(other);
  } catch (error) {
    console.log(error.name);
  }
}
prototype.next = function () {
  const { value, done } = next.call(this);
  return { value: value?.toUpperCase(), done };
};
console.log(firstTwo("xyz"), [..."xyz"].join(), Reflect.ownKeys("a"[Symbol.iterator]()).length);
