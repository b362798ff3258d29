// Gives each new word the next number.
const numbers = {};

function numberOf(word) {
  return (numbers[word] ??= Object.keys(numbers).length); // the problem
}

let sum = 0;
for (let index = 0; index < 5000; index++) sum += numberOf(`word${index}`);
console.log(sum);
