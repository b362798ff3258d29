// slice-in-recursion.js, after the change that the report advises.
const tokens = Array.from({ length: 3000 }, (_, index) => index % 10);

function total(list, start) {
  if (start === list.length) return 0;
  return list[start] + total(list, start + 1);
}

let result = 0;
for (let round = 0; round < 25; round++) result += total(tokens, 0);
console.log(result);
