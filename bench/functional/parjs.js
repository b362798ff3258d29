// expect: 2206052
import { anyCharOf, int, letter, string, whitespace } from "parjs";
import { between, later, many, manySepBy, map, or, qthen, stringify, then } from "parjs/combinators";
import { orders } from "../apps/_data.js";

const word = letter().pipe(then(letter().pipe(many(), stringify())), map(([first, rest]) => first.length + rest.length));
const term = later();
const call = word.pipe(then(term.pipe(manySepBy(string(",")), between("(", ")"))), map(([size, terms]) => terms.reduce((a, b) => a + b, size)));
const signed = anyCharOf("#@").pipe(qthen(word));
term.init(int().pipe(or(signed, call), between(whitespace())));
const texts = orders(1000).map((order) => `order(${order.id}, #${order.customer.tier}, ${order.lines.map((line) => `line(@${line.sku}, ${line.count})`).join(", ")})`);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 4; pass++) for (const text of texts) sum += term.parse(text).value;
  return sum;
};
