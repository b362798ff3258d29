// expect: 337333998
import Fuse from "fuse.js";
import { hash, orders } from "./_data.js";

const list = orders(400);
const QUERIES = ["ambr basin", "fjrd", "heron inlet", "prizm", "jety knol", "oasis12", "marsh nort", "ceder"];

globalThis.oneRound = () => {
  const index = new Fuse(list, { keys: ["customer.name", "customer.email", "note"], includeMatches: true, threshold: 0.4 });
  return hash(QUERIES.map((query) => index.search(query).map((found) => found.refIndex)).join(";"));
};
