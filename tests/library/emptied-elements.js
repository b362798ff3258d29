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
