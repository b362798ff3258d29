// pattern-in-loop.js, after the change that the report advises.
const keywords = Array.from({ length: 400 }, (_, index) => `key${index}`);
const lines = Array.from({ length: 1500 }, (_, index) => `a line about key${index}`);
const patterns = keywords.map((keyword) => new RegExp(`\\b${keyword}\\b`, "i"));

let hits = 0;
for (const line of lines) {
  for (const pattern of patterns) {
    if (pattern.test(line)) hits++;
  }
}
console.log(hits);
