// Reads a list of tokens from the front.
const tokens = Array.from({ length: 3000 }, (_, index) => index % 10);

function total(list) {
  if (list.length === 0) return 0;
  return list[0] + total(list.slice(1)); // the problem
}

let result = 0;
for (let round = 0; round < 25; round++) result += total(tokens);
console.log(result);
