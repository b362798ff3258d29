// Reads a setting for each item.
const stored = JSON.stringify({ rate: 3, regions: Array.from({ length: 200 }, (_, id) => ({ id, open: true })) });

function charge(cents) {
  const settings = JSON.parse(stored); // the problem
  return cents * settings.rate;
}

let total = 0;
for (let item = 0; item < 12000; item++) total += charge(item);
console.log(total);
