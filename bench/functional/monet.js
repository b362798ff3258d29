// expect: 658410
import { Either, List, Maybe, Reader } from "monet";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const limited = (line) => Reader((limit) => (line.count <= limit ? Either.Right(line) : Either.Left("many")));
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 25; pass++) {
    for (const order of input) {
      sum += Maybe.fromFalsy(order.note).map((note) => note.length).filter((n) => n > 33).orSome(1);
      sum += limited(order.lines[0]).map((checked) => checked.map((line) => line.count).cata(() => -1, (n) => n)).run(pass % 9);
      sum += List.fromArray(order.lines).map((line) => line.count).foldLeft(0)((a, b) => a + b);
    }
  }
  return sum;
};
