// Gathers the rows of many pages.
const pages = Array.from({ length: 9000 }, (_, page) => [`${page}a`, `${page}b`, `${page}c`]);

let rows = [];
for (const page of pages) {
  rows = rows.concat(page); // the problem
}
console.log(rows.length, rows.at(-1));
