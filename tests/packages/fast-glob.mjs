import glob from "fast-glob";

console.log((await glob("data/**/*.{txt,ini}", { ignore: ["**/b.*"] })).sort());
console.log(
  glob.sync("a.*", { cwd: "data", stats: true }).map(({ name, stats }) => [name, stats.isFile(), stats.size]),
);
console.log((await glob.stream("data/?.txt").toArray()).sort());
