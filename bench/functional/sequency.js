// expect: 8218375
import { asSequence, generateSequence } from "sequency";
import { orders } from "../apps/_data.js";

const input = orders(1000);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 100; pass++) {
    const lines = asSequence(input).filterNot((order) => order.customer.tier === "basic").flatMap((order) => asSequence(order.lines));
    sum += lines.map((line) => line.count + pass).drop(2).take(1500).fold(0, (a, b) => a + b);
    sum += generateSequence(pass + 1, (n) => (n * 7) % 1009).takeWhile((n) => n > 0).take(800).count((n) => n % 3 === 0);
  }
  return sum;
};
