const pug = require("pug");

const template = `extends layout
mixin item(name, index)
  li(class={ first: index === 0 } data-index=index)= name
block content
  ul: each name, index in names
    +item(name, index)
  p #{names.length} in #[b all]`;
console.log(pug.render(template, { filename: `${__dirname}/data/list.pug`, names: ["<a>", "b"] }));
