// keys-in-loop.js, after the change that the report advises.
const numbers = new Map();

function numberOf(word) {
  if (!numbers.has(word)) numbers.set(word, numbers.size);
  return numbers.get(word);
}

let sum = 0;
for (let index = 0; index < 5000; index++) sum += numberOf(`word${index}`);
console.log(sum);
