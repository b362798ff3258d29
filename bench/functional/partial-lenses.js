// expect: 523425
import * as L from "partial.lenses";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const counts = ["lines", L.elems, L.when((line) => line.price > 30), "count"];
const note = ["note", L.valueOr(""), "length"];
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 15; pass++) {
    for (const order of input) {
      const changed = L.set(["customer", "tier"], "gold", L.modify(counts, (n) => n + pass, order));
      sum += L.sum(counts, changed) + L.get(["customer", "tier"], changed).length + (L.get(note, changed) ?? 0);
    }
  }
  return sum;
};
