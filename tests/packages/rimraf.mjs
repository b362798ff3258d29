import fs from "node:fs";
import { tmpdir } from "node:os";
import { rimraf, rimrafSync } from "rimraf";

const root = fs.mkdtempSync(`${tmpdir()}/rimraf-`);
const list = () => fs.readdirSync(root, { recursive: true }).sort();
for (const folder of ["a/b", "c"]) {
  fs.mkdirSync(`${root}/${folder}`, { recursive: true });
  for (const file of ["x.log", "keep.txt"]) fs.writeFileSync(`${root}/${folder}/${file}`, file);
}
console.log(await rimraf(`${root}/**/*.log`, { glob: true }), list());
console.log(rimrafSync(`${root}/a`, { filter: (path) => !path.endsWith(".txt") }), await rimraf(`${root}/c`), list());
console.log(rimrafSync(root), fs.existsSync(root));
