// settings-in-loop.js, after the change that the report advises.
const stored = JSON.stringify({ rate: 3, regions: Array.from({ length: 200 }, (_, id) => ({ id, open: true })) });
const settings = JSON.parse(stored);

function charge(cents) {
  return cents * settings.rate;
}

let total = 0;
for (let item = 0; item < 12000; item++) total += charge(item);
console.log(total);
