// join-by-find.js, after the change that the report advises.
const customers = Array.from({ length: 8000 }, (_, id) => ({ id: `c${id}`, discount: id % 7 }));
const orders = Array.from({ length: 16000 }, (_, index) => ({ customer: `c${(index * 31) % 8000}`, cents: 100 }));
const byId = new Map(customers.map((customer) => [customer.id, customer]));

function priceOf(order) {
  const customer = byId.get(order.customer);
  return order.cents - customer.discount;
}

console.log(orders.reduce((sum, order) => sum + priceOf(order), 0));
