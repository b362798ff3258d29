// Sorting with composed comparators, and callbacks over a Map and a Set.
// expect: 6233809
const by = (key) => (a, b) => key(a) - key(b);
const then = (first, second) => (a, b) => first(a, b) || second(a, b);
const people = Array.from({ length: 400 }, (_, id) => ({ id, age: (id * 37) % 61, tags: [id % 5, id % 7] }));
const ages = new Map(people.map((p) => [p.id, p.age])), ids = new Set(ages.keys());
function report(pivot) {
  let total = people.slice().sort(then(by((p) => Math.abs(p.age - pivot)), by((p) => p.id)))[7].id;
  ages.forEach((age) => { if (age > pivot) total++; });
  for (const [id, age] of ages) total += id & age;
  for (const id of ids) total += id % 3;
  return total + people.flatMap((p) => p.tags.map((t) => t + pivot)).findIndex((t) => t > pivot + 5);
}
function oneRound() {
  let total = 0;
  for (let i = 0; i < 1000; i++) total += report(i % 61);
  return total;
}
