// expect: 91789588
import { Stream } from "xstream";
import { orders } from "../apps/_data.js";

const input = orders(1000);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 100; pass++) {
    const lines = Stream.fromArray(input).filter((order) => order.id % 3 !== 0).map((order) => Stream.fromArray(order.lines)).flatten();
    const running = lines.map((line) => line.count + pass).drop(3).fold((total, n) => (total + n) & 1023, 0);
    running.take(1800).addListener({ next: (n) => (sum += n) });
  }
  return sum;
};
