// Checks paths, of which two are not valid.
const PATH = /^([a-z]+\/?)+$/;
const paths = ["docs/guide/index", "images/screenshots/overview?", "examples/embedding/service!"];

let valid = 0;
for (let round = 0; round < 2; round++) {
  for (const path of paths) {
    if (PATH.test(path)) valid++; // the problem
  }
}
console.log(valid);
