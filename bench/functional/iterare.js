// expect: 646912
import { iterate, zip } from "iterare";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const known = new Set(["amber", "delta", "grove", "marsh"]);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 100; pass++) {
    const lines = iterate(input).filter((order) => order.id % 4 !== 0).map((order) => order.lines).flatten();
    sum += lines.filter((line) => !known.has(line.sku)).drop(pass).take(1200).reduce((n, line) => n + line.count, 0);
    sum += zip(input, iterate(input).drop(1)).filter(([a, b]) => a.lines.length < b.lines.length).toArray().length;
  }
  return sum;
};
