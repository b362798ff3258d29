import { JSDOM } from "jsdom";

const page = `<style>.on { color: red }</style><a href="../b?c=1">link</a><button>0</button>
<script>
document.querySelector("button").onclick = ({ target }) => { target.textContent++; target.className = "on" }
</script>`;
const { window } = new JSDOM(page, { runScripts: "dangerously", url: "https://example.test/a/a" });
const button = window.document.querySelector("button");
new window.MutationObserver((records) => console.log(records.map(({ type }) => type).join())).observe(button, {
  attributes: true,
  childList: true,
});
button.click();
console.log(button.outerHTML, window.getComputedStyle(button).color, window.document.links[0].href);
await new Promise((resolve) => window.setTimeout(resolve, 1));
window.close();
