// Short constant strings are joined when the code is compiled.
const LIBRARY = "lib";
const WIDE = "\u20ac";
const LONG = "x".repeat(40);
const tag = (name) => LIBRARY + "/" + name;
const table = { "lib/a": 1, 12: "twelve" };
const one = "1";
const high = "\ud83d";

function all(name) {
  return [
    tag("a") === "lib/a",
    table[tag("a")],
    table[one + "2"],
    tag(name),
    (WIDE + tag("é")).length,
    (high + "\ude00").codePointAt(0),
    (LONG + LONG).length,
    `${LIBRARY}${one}` < "lib2",
  ].join();
}

const seen = new Set();
for (let i = 0; i < 3000; i++) seen.add(all(i < 2900 ? "b" : WIDE));
console.log([...seen].join("\n"));
