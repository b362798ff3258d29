// expect: 119943370
import { A, D, O, R, pipe } from "@mobily/ts-belt";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const total = (order) => pipe(order.lines, A.keep((line) => line.count > 1), A.map((line) => line.count * Math.round(line.price)), A.reduce(0, (a, b) => a + b));
const noteLength = (order) => pipe(order, D.get("note"), O.map((note) => note.length), O.getWithDefault(0));
const firstCount = (order, limit) =>
  pipe(A.head(order.lines), O.toResult("none"), R.flatMap((line) => (line.count > limit ? R.Error("many") : R.Ok(line.count))), R.getWithDefault(-1));
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 80; pass++) A.forEach(input, (order) => (sum += total(order) + noteLength(order) + firstCount(order, pass % 9)));
  return sum;
};
