// An object that has lost nearly all its elements lists the rest, and can be filled again.
for (const holder of [{}, [], (function () { return arguments; })(), function () {}]) {
  for (let i = 0; i < 5000; i++) holder[i] = i;
  for (let i = 0; i < 5000; i++) if (i % 2000 !== 7) delete holder[i];
  const seen = [];
  for (const key in holder) seen.push(key), delete holder[2007];
  console.log(seen.join(), Object.values(holder).join(), holder.length, holder[4007], 8 in holder);
  for (let i = 0; i < 5000; i++) holder[i] = i + 0.5;
  console.log(Object.keys(holder).length, holder[7], holder[4999]);
}

// Keys that move upwards are listed, and so is one that comes back below them.
const window = {};
for (let id = 0; id < 30_000; id++) {
  window[id] = id;
  delete window[id - 2];
  if (id % 1000 === 0) Object.keys(window);
}
const put = (key) => (window[key] = 0);
for (let i = 0; i < 200_000; i++) put(29_999);
for (const key of [29_000, 5, 0]) {
  console.log(Object.keys(window).join());
  put(key);
}
for (const key in window) delete window[key];
console.log(Object.keys(window).length, Object.keys(Object.defineProperty(window, 3, { enumerable: true })).join());
