// expect: 1600616588
import * as v from "valibot";
import { hash, orders } from "./_data.js";

const Order = v.object({
  id: v.pipe(v.number(), v.integer(), v.minValue(0)),
  customer: v.object({
    name: v.pipe(v.string(), v.trim(), v.minLength(3)),
    email: v.pipe(v.string(), v.email()),
    tier: v.picklist(["basic", "plus", "gold"]),
  }),
  placed: v.pipe(v.string(), v.isoTimestamp()),
  lines: v.array(v.object({ sku: v.string(), count: v.pipe(v.number(), v.maxValue(8)), price: v.number() })),
  note: v.optional(v.string()),
});
const list = orders(500);

globalThis.oneRound = () => {
  const results = Array.from({ length: 20 }, () => list.map((order) => v.safeParse(Order, order))).at(-1);
  return hash(JSON.stringify(results.map((result) => (result.success ? result.output : v.flatten(result.issues)))));
};
