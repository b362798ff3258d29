// Each key of the chain is kept alive only by the entry before it.
const next = new WeakMap(), head = {};
for (let i = 0, key = head; i < 2000; i++) next.set(key, key = { i });
let garbage;
for (let i = 0; i < 100000; i++) garbage = [i, i];
let sum = 0;
for (let key = next.get(head); key; key = next.get(key)) sum += key.i;
console.log(String(sum));
