// Evaluates a spreadsheet's formula for each row.
const formula = "price * count * (1 - discount)";

let total = 0;
for (let row = 0; row < 15000; row++) {
  const evaluate = new Function("discount", `const price = ${row}, count = 3; return ${formula}`); // the problem
  total += evaluate(0.1);
}
console.log(Math.round(total));
