// Events come from twelve sources, and each source adds a field of its own before `amount`.
function makeEvent(index) {
  const event = {};
  event["source" + (index % 12)] = true;
  event.amount = index % 100;
  return event;
}

const amountOf = (event) => event.amount; // the problem

function total(events) {
  let sum = 0;
  for (let i = 0; i < events.length; i++) sum += amountOf(events[i]);
  return sum;
}

const events = Array.from({ length: 1000 }, (_, index) => makeEvent(index));
let result = 0;
for (let round = 0; round < 40000; round++) result = total(events);
print(result);
