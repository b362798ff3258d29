// Counts the fields that are not numbers.
const fields = Array.from({ length: 400000 }, (_, index) => (index % 8 ? "n/a" : "12"));

function toNumber(field) {
  if (field === "n/a") throw new RangeError("not a number"); // the problem
  return Number(field);
}

function isNumber(field) {
  try {
    toNumber(field);
    return true;
  } catch {
    return false;
  }
}

console.log(fields.filter(isNumber).length);
