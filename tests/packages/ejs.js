const ejs = require("ejs");

ejs.renderFile(`${__dirname}/data/page.ejs`, { title: "Q & A", items: ["one", "<two>"] }).then(async (page) => {
  console.log(page);
  console.log(await ejs.render("<%= await later %>", { later: Promise.resolve(5) }, { async: true }));
});
