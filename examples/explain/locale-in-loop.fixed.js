// locale-in-loop.js, after the change that the report advises.
const options = { style: "currency", currency: "EUR" };
const format = new Intl.NumberFormat("de-DE", options);

let length = 0;
for (let cents = 0; cents < 60000; cents++) {
  length += format.format(cents / 100).length;
}
console.log(length);
