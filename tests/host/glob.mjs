import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, matchesGlob, relative, win32 } from "node:path";

using folder = fs.mkdtempDisposableSync(`${tmpdir()}/glob-`);
const cwd = folder.path;
for (const file of [
  "a.js",
  "b.ts",
  ".hidden.js",
  "é 1.md",
  "src/c.js",
  "src/c.test.js",
  "src/deep/d.js",
  ".git/e.js",
]) {
  fs.mkdirSync(dirname(`${cwd}/${file}`), { recursive: true });
  fs.writeFileSync(`${cwd}/${file}`, "");
}
const patterns = ["*", "**", "**/*.js", "./src/**", "*/", ".*", "*.{js,{ts,md}}", "[!a-b]*", "? {1..3}.md", "no/*"];
patterns.push("src/!(*.test).js", "+(a|b).@(js|ts)", "src/../[[:alpha:]].*", ["a.js", "*.js", "src/c.js"]);
for (const pattern of patterns) console.log(`${pattern}:`, fs.globSync(pattern, { cwd }).sort().join());
for (const exclude of [["src/deep/**", "**/*.test.js"], (path) => path.includes("deep")]) {
  console.log((await Array.fromAsync(fs.promises.glob("**/*.js", { cwd, exclude }))).sort().join());
}
console.log(fs.globSync(`${cwd}/s*/deep`).map((path) => relative(cwd, path)));
const [entry] = fs.globSync("src/d*", { cwd, withFileTypes: true });
console.log(entry.name, entry.isDirectory(), relative(cwd, entry.parentPath));

fs.symlinkSync("src/deep", `${cwd}/link`);
console.log(fs.readdirSync(cwd, { recursive: true }).includes("link/d.js"), fs.globSync("l*/*", { cwd }));

const pairs = [
  ["/a/b.js", "/a/*"],
  ["a/b/c", "a/*"],
  ["a/b/c", "**/c"],
  ["a/.b", "a/**"],
  ["a/", "a"],
  ["a(", "a("],
];
console.log(pairs.map(([path, pattern]) => matchesGlob(path, pattern)).join(), win32.matchesGlob("a\\b", "a/*"));
