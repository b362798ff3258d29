// Counts the lines that name a keyword.
const keywords = Array.from({ length: 400 }, (_, index) => `key${index}`);
const lines = Array.from({ length: 1500 }, (_, index) => `a line about key${index}`);

let hits = 0;
for (const line of lines) {
  for (const keyword of keywords) {
    const pattern = new RegExp(`\\b${keyword}\\b`, "i"); // the problem
    if (pattern.test(line)) hits++;
  }
}
console.log(hits);
