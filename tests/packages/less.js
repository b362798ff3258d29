const less = require("less");

const source = '@import "theme"; .card { color: darken(@brand, 10%); .rounded(3px); &:hover { width: (100% / 3) } }';
less.render(source, { paths: [`${__dirname}/data`] }).then(async ({ css }) => {
  console.log(css);
  await less.render("a { color: @missing }").catch((error) => console.log(error.message, error.line, error.column));
});
