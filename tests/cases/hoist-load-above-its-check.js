// A hot loop reads an object in both arms of a branch and after it, and then meets a new shape.
function total(box, double, count) {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    // The test of `double` keeps each arm's shape check in the loop...
    if (i & 1) sum += (double ? 2 : 1) * box.width;
    else sum += (double ? 4 : 3) * box.height;
    sum += box.margin; // ...but this load, whose own check was folded at the merge, is hoisted above both.
  }
  return sum;
}
const grown = {};
for (const key of ["width", "height", "a", "b", "c", "d", "e", "f", "margin"]) grown[key] = 1;
let sum = 0;
for (let i = 0; i < 50000; i++) sum += total(grown, i % 2 === 0, 10);
console.log(sum, total({ width: 1, height: 2, margin: 3 }, true, 10));
