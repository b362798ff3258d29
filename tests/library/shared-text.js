// Strings that share their code units with others stay what they were.
const sum = (text) => [...text].reduce((total, c) => (total * 31 + c.codePointAt(0)) % 1000003, 0);
const kept = [];
let text = "a".repeat(1100);
for (let i = 0; i < 3000; i++) {
  const before = text;
  text += i === 2000 ? "€" : i;
  text.endsWith("x");
  if (i % 97 === 0) {
    const branch = before + "-";
    branch.endsWith("x");
    kept.push(before, branch, text.slice(-40), text.slice(0) + text);
  }
}
console.log(text.length, sum(text), sum(kept.join()));

const subject = "<" + "x".repeat(600) + "|€" + "y".repeat(20) + ">";
for (const pattern of [/^</, />$/, /\|(.)/, /[|y]/g, /[<|]/g, "|", /(?:)/]) {
  console.log([subject.replace(pattern, ""), subject.replace(pattern, "[$&$`$']"), subject.replace(pattern, (_, at) => at)].map(sum).join());
}

// Enough strings that they are sorted in runs and merged. Equal ones keep their order.
const items = Array.from({ length: 140_000 }, (_, i) => (i % 2 ? (i * 7919) % 1009 : String((i * 7919) % 1009)));
console.log(sum(JSON.stringify(items.sort())));

// A column counts code units, however long its line is.
const stack = eval(`/*${"é😀".repeat(400)}*/\n/*${"é😀".repeat(1000)}*/ new Error().stack`);
console.log(stack.match(/:2:(\d+)/)[1]);
