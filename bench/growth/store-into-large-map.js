// size: 100000
// A few young values go into a large old map. Most collections then have only those to look at.
function work(n) {
  const table = new Map(Array.from({ length: n }, (_, i) => [i, {}]));
  for (let i = 0; i < n * 20; i++) {
    globalThis.last = { i, list: [i, i, i] };
    if (i % 10000 === 0) table.set((i * 7) % n, last).set(last, last);
  }
  return table;
}
