// expect: 605035755
import { generate, parse, walk } from "css-tree";
import { WORDS, hash, random } from "./_data.js";

const next = random(5);
const word = () => WORDS[next() % 16];
const rule = () => `.${word()} > #${word()}:hover, a[data-${word()}="${word()}"] {
  margin: ${next() % 40}px auto ${(next() % 300) / 100}em;
  color: rgba(${next() % 256}, ${next() % 256}, ${next() % 256}, 0.5);
  width: calc(100% - ${next() % 90}px) !important;
}`;
const sheet = Array.from({ length: 600 }, (_, i) => (i % 6 ? rule() : `@media (min-width: ${i}px) { ${rule()} }`)).join("\n");

globalThis.oneRound = () => {
  const tree = parse(sheet, { positions: true });
  walk(tree, (node) => {
    if (node.type === "Dimension" && node.unit === "px") Object.assign(node, { value: String(node.value / 16), unit: "rem" });
  });
  return hash(generate(tree));
};
