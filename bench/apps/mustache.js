// expect: 425164629
import Mustache from "mustache";
import { hash, orders } from "./_data.js";

const page = `{{#orders}}<h2>{{customer.name}} <{{customer.email}}></h2>{{#note}}<p>{{.}}</p>{{/note}}{{^note}}<hr>{{/note}}
{{#lines}}{{> line}}{{/lines}}{{/orders}}`;
const partials = { line: "<li>{{count}} x {{sku}} for order {{id}}: {{cost}}</li>" };
const view = {
  orders: orders(5000),
  cost() {
    return (this.count * this.price).toFixed(2);
  },
};
globalThis.oneRound = () => hash(Mustache.render(page, view, partials));
