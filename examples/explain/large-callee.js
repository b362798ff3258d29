// Nearly all of `cost` reports errors that are rare.
function cost(price, count) {
  if (!(price >= 0 && count >= 0)) {
    const problems = [];
    if (typeof price !== "number") problems.push(`the price is a ${typeof price}, not a number`);
    if (typeof count !== "number") problems.push(`the count is a ${typeof count}, not a number`);
    if (Number.isNaN(price)) problems.push(`the price of ${count} items is not known`);
    if (Number.isNaN(count)) problems.push(`the count of items at ${price} is not known`);
    if (price < 0) problems.push(`the price ${price} is below zero, for ${count} items`);
    if (count < 0) problems.push(`the count ${count} is below zero, at ${price} each`);
    if (price * count < -1e6) problems.push(`a refund of ${-price * count} needs a signature`);
    if (price % 1 !== 0) problems.push(`the price ${price} is not in whole cents`);
    if (count % 1 !== 0) problems.push(`the count ${count} is not a whole number`);
    if (price > 1e9) problems.push(`the price ${price} is too high, for ${count} items`);
    if (count > 1e6) problems.push(`the count ${count} is too high, at ${price} each`);
    if (!Number.isFinite(price * count)) problems.push(`the total of ${count} at ${price} is not finite`);
    throw new RangeError(`Bad order: ${problems.join(", and ")}`);
  }
  return price * count;
}

function revenue(orders) {
  let sum = 0;
  for (let i = 0; i < orders; i++) {
    sum = (sum + cost(i & 255, i & 7)) | 0; // the problem
  }
  return sum;
}

for (const [price, count] of [[NaN, NaN], [-1.5, -2.5], [2e9, -1], [-1, 2e6]]) {
  try {
    cost(price, count);
  } catch {}
}

let result = 0;
for (let round = 0; round < 100000; round++) result = revenue(1000);
print(result);
