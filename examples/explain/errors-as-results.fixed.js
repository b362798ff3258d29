// errors-as-results.js, after the change that the report advises.
const fields = Array.from({ length: 400000 }, (_, index) => (index % 8 ? "n/a" : "12"));

function toNumber(field) {
  if (field === "n/a") return undefined;
  return Number(field);
}

const isNumber = (field) => toNumber(field) !== undefined;

console.log(fields.filter(isNumber).length);
