// Frozen arrays are read in native code. Sparse ones have the same shape, and getters are no dense elements.
function read(list) {
  let text = `${list.length} ${list[0]} ${list[2]} ${list[7]} ${1 in list}`;
  if (list.length > 10) return text;
  for (const value of list) text += " " + value;
  return `${text} ${[...list]} ${list.slice(1)} ${list.concat(list).length} ${Math.max.apply(undefined, list)}`;
}
const closed = [
  Object.freeze([1, 2, 3]),
  Object.seal([0.5, , "c"]),
  Object.preventExtensions([]),
  Object.freeze(Object.assign([], { 0: 1, 7: 2, 5000: 3 })),
  Object.freeze(Object.assign([], { 0: 1, 3000000000: 3 })),
  Object.freeze(Object.defineProperty([1, 2, 3], 2, { get: () => 9 })),
  Object.freeze(Object.assign([1, 2], { *[Symbol.iterator]() { yield "own"; } })),
  Object.freeze(Object.assign([1, 2], { constructor: { [Symbol.species]: function () { this.toString = () => "species"; } } })),
];
closed.forEach((list, variant) => {
  const fresh = new Function(`return ${read} // ${variant}`)();
  for (let i = 0; i < 20; i++) fresh(closed[0]);
  for (let i = 0; i < 20; i++) fresh(list);
  console.log(fresh(list));
});

function write(list) {
  list[0] = 5;
  list[list.length] = 6;
  return list.join();
}
for (let i = 0; i < 20; i++) write(Object.freeze([1])), write(Object.seal([1]));
console.log(write(Object.freeze([1])), write(Object.seal([1])));

for (let i = 0; i < 20; i++) read(closed[1]);
Array.prototype[1] = Array.prototype[7] = "inherited";
console.log(read(closed[1]));
