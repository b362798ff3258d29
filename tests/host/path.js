// Each function of `path`, for both systems, on awkward paths.
const path = require("node:path");

process.chdir("/");
const common = ["", ".", "..", "/", "a", "a/", "/a", "/a/b/", "a/../..", "/../a", "./a.b.c", ".rc", "a/.rc.js", "a.", "a//b"];
const windows = ["C:", "C:\\", "C:a", "C:\\a\\..\\b.c", "\\\\host\\share\\a", "a\\b/c"];

for (const [system, paths] of [[path.posix, common], [path.win32, [...common, ...windows]]]) {
  for (const it of paths) {
    const unary = ["normalize", "dirname", "basename", "extname", "isAbsolute"].map((name) => system[name](it));
    const binary = [system.join(it, "x"), system.join("/", it), system.join(it, "y", "..")];
    console.log(JSON.stringify([it, ...unary, ...binary, Object.values(system.parse(it))]));
  }
}
for (const from of common) console.log(JSON.stringify(common.map((to) => `${path.resolve(from, to)} ${path.relative(from, to)}`)));
console.log(path.win32.resolve("C:\\a", "\\b", "c"), path.win32.relative("C:\\A\\b", "c:\\a\\c"), path.win32.relative("C:\\", "D:\\a"));
console.log(path.basename("a.js", ".js"), path.basename("/x/.js", ".js"), path.format({ root: "/", name: "a", ext: "b" }));
