// expect: 1397075507
import { parseModule } from "meriyah";
import { WORDS, hash, random } from "./_data.js";

const next = random(3);
const word = () => WORDS[next() % 16];
const declaration = (i) => `export async function ${word()}${i}({ id, ...rest }, limit = ${next() % 90}) {
  for (const [key, value] of Object.entries(rest)) if (value?.${word()} > limit) await save(\`\${id}/\${key}\`, [value, ${i}]);
  return class extends Base { #${word()} = /${word()}+/g; get size() { return limit * 2 + (id ?? 0); } };
}`;
const source = Array.from({ length: 1500 }, (_, i) => declaration(i)).join("\n");

globalThis.oneRound = () => {
  const { body } = parseModule(source, { loc: true });
  return hash(JSON.stringify(body.slice(-20))) + body.length;
};
