// Three problems at once: items of many shapes, a closure that is kept, and a price that is text.
const audit = { explain: null };
const priceOf = (item) => item.price;
const taxed = (rate) => (price) => price * rate;

function fold(items, sum, step) {
  for (let i = 0; i < items.length; i++) sum = step(sum, items[i]);
  return sum;
}

function checkout(cart, rate) {
  const tax = taxed(rate);
  return fold(cart, 0, (sum, item) => {
    audit.explain = () => `${sum} so far`;
    return sum + tax(priceOf(item));
  });
}

const cart = Array.from({ length: 60 }, (_, i) => ({ ["tag" + (i % 12)]: true, price: i }));
let total = 0;
for (let order = 0; order < 400000; order++) {
  if (order === 200000) cart[7].price = "7";
  total = checkout(cart, 2);
}
print(total);
