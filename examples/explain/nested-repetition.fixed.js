// nested-repetition.js, after the change that the report advises.
const PATH = /^[a-z]+(\/[a-z]+)*\/?$/;
const paths = ["docs/guide/index", "images/screenshots/overview?", "examples/embedding/service!"];

let valid = 0;
for (let round = 0; round < 2; round++) {
  for (const path of paths) {
    if (PATH.test(path)) valid++;
  }
}
console.log(valid);
