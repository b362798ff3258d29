import { load, loadBuffer } from "cheerio";

const $ = load("<ul id=fruit><li class=a>Apple &amp; pear<li>Plum<li data-price=3>Fig</ul>");
$("li:nth-child(2)").addClass("ripe").after("<li>Lime</li>");
console.log($("li").map((_, item) => $(item).text()).get(), $("[data-price]").data("price"));
console.log($("#fruit").html());
console.log(loadBuffer(Buffer.from("<meta charset=latin1><p>caf\xe9", "latin1"))("p").text());
