// expect: 1220246579
import JSON5 from "json5";
import { hash, orders } from "./_data.js";

const input = orders(700);
globalThis.oneRound = () => {
  const text = JSON5.stringify(input, null, 2);
  return hash(text) + JSON5.parse(text).length;
};
