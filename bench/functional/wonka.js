// expect: 30698844
import { concatMap, filter, fromArray, makeSubject, map, pipe, scan, subscribe, take, toArray } from "wonka";
import { orders } from "../apps/_data.js";

const input = orders(1000);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 60; pass++) {
    const lines = pipe(fromArray(input), filter((order) => order.id % 3 !== 0), concatMap((order) => fromArray(order.lines)));
    sum += pipe(lines, map((line) => line.count + pass), take(1500), toArray).length;
    const { source, next, complete } = makeSubject();
    pipe(source, map((order) => order.lines.length), scan((total, n) => (total + n) & 1023, pass), subscribe((n) => (sum += n)));
    input.forEach(next);
    complete();
  }
  return sum;
};
