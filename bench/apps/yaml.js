// expect: 1894199725
import { parse, stringify } from "yaml";
import { hash, orders } from "./_data.js";

const data = { orders: orders(120) };

globalThis.oneRound = () => hash(JSON.stringify(parse(stringify(data))));
