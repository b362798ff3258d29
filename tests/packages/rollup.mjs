import { rollup } from "rollup";

const bundle = await rollup({ input: "data/entry.mjs" });
const { output } = await bundle.generate({ format: "cjs", sourcemap: true });
for (const { fileName, code, map } of output.filter(({ type }) => type === "chunk")) {
  console.log(`${fileName}\n${code}${map.mappings}`);
}
await bundle.close();
await rollup({ input: "data/missing.mjs" }).catch((error) => console.log(error.code));
