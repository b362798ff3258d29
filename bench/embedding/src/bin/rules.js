// Prices an order by a list of rules, and returns it with each line's outcome.
const all = (...tests) => (line, order) => tests.every(test => test(line, order));
const category = name => line => line.category === name;
const atLeast = count => line => line.quantity >= count;
const tagged = tag => line => line.tags.includes(tag);
const tier = name => (line, order) => order.customer.tier === name;

const RULES = [
  { name: "bulk", when: atLeast(5), rate: 0.1 },
  { name: "gold books", when: all(tier("gold"), category("books")), rate: 0.15 },
  { name: "gold sale", when: all(tier("gold"), tagged("sale")), rate: 0.05 },
  { name: "toy pair", when: all(category("toys"), atLeast(2)), rate: 0.08 },
  { name: "new food", when: all(category("food"), tagged("new")), rate: 0.03 },
  { name: "silver tools", when: all(tier("silver"), category("tools")), rate: 0.07 },
];
const TAX = { books: 0, food: 0.07, toys: 0.19, tools: 0.19 };

function decide(order) {
  const lines = order.lines.map(line => {
    const rules = RULES.filter(rule => rule.when(line, order));
    const net = Math.round(rules.reduce((price, rule) => price * (1 - rule.rate), line.cents * line.quantity));
    const tax = Math.round(net * TAX[line.category]);
    return { sku: line.sku, category: line.category, net, tax, rules: rules.map(rule => rule.name) };
  });
  const total = lines.reduce((sum, line) => sum + line.net + line.tax, 0);
  return { order: order.id, customer: order.customer.name, lines, total, review: total > 100000 };
}

function add(a, b) {
  return a + b;
}
