// One late reading arrives as text, and is converted at once.
const readings = Array.from({ length: 1000 }, (_, index) => index % 100);

function record(index, reading) {
  readings[index] = Number(reading);
}

function energy(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    sum = (sum + values[i] * 3) | 0;
  }
  return sum;
}

let result = 0;
for (let round = 0; round < 100000; round++) {
  if (round === 50000) record(7, "7");
  result = energy(readings);
}
print(result);
