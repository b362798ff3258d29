// Trims a text that has long gaps inside it.
const text = `name${" ".repeat(4000)}value `;

let length = 0;
for (let line = 0; line < 40; line++) {
  length += text.replace(/\s+$/, "").length; // the problem
}
console.log(length);
