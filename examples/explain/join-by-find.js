// Joins orders with their customers.
const customers = Array.from({ length: 8000 }, (_, id) => ({ id: `c${id}`, discount: id % 7 }));
const orders = Array.from({ length: 16000 }, (_, index) => ({ customer: `c${(index * 31) % 8000}`, cents: 100 }));

function priceOf(order) {
  const customer = customers.find( // the problem
    (candidate) => candidate.id === order.customer,
  );
  return order.cents - customer.discount;
}

console.log(orders.reduce((sum, order) => sum + priceOf(order), 0));
