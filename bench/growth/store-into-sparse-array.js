// size: 100000
// A few young values go into a large old sparse array. Most collections then have only those to look at.
function work(n) {
  const table = [];
  for (let i = 0; i < n; i++) table[i * 1000] = {};
  for (let i = 0; i < n * 20; i++) {
    globalThis.last = { i, list: [i, i, i] };
    if (i % 10000 === 0) table[((i * 7) % n) * 1000] = last;
  }
  return table;
}
