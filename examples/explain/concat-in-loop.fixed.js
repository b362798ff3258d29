// concat-in-loop.js, after the change that the report advises.
const pages = Array.from({ length: 9000 }, (_, page) => [`${page}a`, `${page}b`, `${page}c`]);

let rows = [];
for (const page of pages) {
  rows.push(...page);
}
console.log(rows.length, rows.at(-1));
