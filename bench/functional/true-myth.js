// expect: 25885299
import * as maybe from "true-myth/maybe";
import * as result from "true-myth/result";
import { toOkOrErr } from "true-myth/toolbelt";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const limited = (limit) => (line) => (line.count <= limit ? result.ok(line) : result.err("too many"));
const noteLength = (order) => maybe.of(order.note).map((note) => note.length).unwrapOr(0);
const cost = result.map((line) => line.count * Math.round(line.price));
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 150; pass++) {
    for (const order of input) {
      const found = toOkOrErr("none", maybe.find((line) => line.price > 50, order.lines));
      sum += noteLength(order) + cost(found.andThen(limited(pass % 9))).match({ Ok: (n) => n, Err: (why) => -why.length });
    }
  }
  return sum;
};
