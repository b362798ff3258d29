// function-in-loop.js, after the change that the report advises.
const formula = "price * count * (1 - discount)";
const evaluate = new Function("price", "count", "discount", `return ${formula}`);

let total = 0;
for (let row = 0; row < 15000; row++) {
  total += evaluate(row, 3, 0.1);
}
console.log(Math.round(total));
