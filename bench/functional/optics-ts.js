// expect: 113748
import * as O from "optics-ts";
import { orders } from "../apps/_data.js";

const input = orders(1000);
const name = O.optic().prop("customer").prop("name");
const note = O.optic().prop("note").optional();
const counts = O.optic().prop("lines").elems().prop("count").when((n) => n > 2);
globalThis.oneRound = () => {
  let sum = 0;
  for (let pass = 0; pass < 6; pass++) {
    for (const order of input) {
      const changed = O.modify(counts)((n) => n + pass)(O.set(name)("someone")(order));
      sum += O.get(name)(changed).length + (O.preview(note)(changed)?.length ?? 0) + O.collect(counts)(changed).length;
    }
  }
  return sum;
};
