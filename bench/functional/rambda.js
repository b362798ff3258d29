// expect: 36767001
import * as R from "rambda";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const isLarge = R.allPass([(line) => line.count > 2, (line) => line.price > 20]);
const total = (order) => R.pipe(order.lines, R.filter(isLarge), R.map((line) => line.count * Math.round(line.price)), R.reduce((a, b) => a + b, 0));
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 100; pass++) {
    const [gold, others] = R.partition((order) => R.path("customer.tier")(order) === "gold")(input);
    sum += R.pipe(gold, R.map(total), R.take(200 + pass), R.reduce((a, b) => a + b, 0));
    sum += R.pipe(others, R.flatMap(R.prop("lines")), R.count((line) => line.count > pass % 9));
  }
  return sum;
};
