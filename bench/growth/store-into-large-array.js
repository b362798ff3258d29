// size: 100000
// A few young values go into a large old array. Most collections then have only those to look at.
function work(n) {
  const table = Array.from({ length: n }, () => ({}));
  for (let i = 0; i < n * 20; i++) {
    globalThis.last = { i, list: [i, i, i] };
    if (i % 10000 === 0) table[(i * 7) % n] = last;
  }
  return table;
}
