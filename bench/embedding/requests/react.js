import { createElement as h } from "react";
import { renderToString } from "react-dom/server.edge";

const Row = ({ name, price }) => h("tr", null, h("td", null, name), h("td", { className: "price" }, price.toFixed(2)));
globalThis.input = Array.from({ length: 50 }, (_, index) => ({ name: `Item ${index}`, price: index * 1.25 }));
globalThis.handle = (rows) => renderToString(h("table", null, h("tbody", null, rows.map((row, key) => h(Row, { key, ...row })))));
