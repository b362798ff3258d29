// expect: 4211100
import * as tx from "@thi.ng/transducers";
import { orders } from "../apps/_data.js";

const input = orders(1000);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 60; pass++) {
    const counts = tx.comp(tx.filter((order) => order.id % 5 !== 0), tx.mapcat((order) => order.lines), tx.pluck("count"), tx.dedupe());
    sum += tx.transduce(tx.comp(counts, tx.map((n) => n + pass), tx.take(1800)), tx.add(), input);
    for (const [a, b] of tx.iterator(tx.comp(tx.map((n) => n * n), tx.partition(2, 1)), tx.range(1000))) sum += (b - a) & 15;
  }
  return sum;
};
