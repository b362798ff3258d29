// expect: -1110136331
import Papa from "papaparse";
import { hash, orders } from "./_data.js";

const rows = orders(3000).flatMap(({ id, customer, note, lines }) =>
  lines.map((line) => ({ id, name: customer.name, note: note ? `said "${note}", twice` : "", ...line })),
);

globalThis.oneRound = () => {
  const text = Papa.unparse(rows);
  const { data } = Papa.parse(text, { header: true, dynamicTyping: true });
  return hash(text) + data.reduce((sum, row) => sum + row.count, 0);
};
