// Formats prices.
const options = { style: "currency", currency: "EUR" };

let length = 0;
for (let cents = 0; cents < 60000; cents++) {
  const format = new Intl.NumberFormat("de-DE", options); // the problem
  length += format.format(cents / 100).length;
}
console.log(length);
