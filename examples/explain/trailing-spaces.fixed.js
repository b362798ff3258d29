// trailing-spaces.js, after the change that the report advises.
const text = `name${" ".repeat(4000)}value `;

let length = 0;
for (let line = 0; line < 40; line++) {
  length += text.trimEnd().length;
}
console.log(length);
