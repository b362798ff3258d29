// Events come from twelve sources, and all have one shape.
function makeEvent(index) {
  return { source: index % 12, amount: index % 100 };
}

const amountOf = (event) => event.amount;

function total(events) {
  let sum = 0;
  for (let i = 0; i < events.length; i++) sum += amountOf(events[i]);
  return sum;
}

const events = Array.from({ length: 1000 }, (_, index) => makeEvent(index));
let result = 0;
for (let round = 0; round < 40000; round++) result = total(events);
print(result);
