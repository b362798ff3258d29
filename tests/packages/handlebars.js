const Handlebars = require("handlebars");

Handlebars.registerHelper("price", (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial("row", "{{@index}}. {{name}}: {{price cents}}{{#if @last}}.{{else}};{{/if}}\n");
const bill = Handlebars.compile("{{#each items}}{{> row}}{{else}}nothing{{/each}}");
console.log(bill({ items: [{ name: "<tea>", cents: 250 }, { name: "bun", cents: 99 }] }), bill({ items: [] }));
console.log(require("handlebars").precompile("{{a.b}}").length);
