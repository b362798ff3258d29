const { Console } = require("node:console");
const { Writable } = require("node:stream");

const labelled = (label) =>
  new Writable({
    write(chunk, _encoding, callback) {
      process.stdout.write(`${label} ${chunk}`);
      callback();
    },
  });

const own = new Console({ stdout: labelled("out"), stderr: labelled("err"), groupIndentation: 3 });
const { log } = own;
log("%s and %o", "text", 1, { a: new Map([[1, 2]]) });
own.group("group");
own.warn("two\nlines");
own.groupEnd();
own.count();
own.count();
own.assert(false, "of %d", 1);
own.dir({ a: { b: 1 } }, { depth: 0 });
own.table([{ a: 1, b: "x" }, { a: 2 }, 3]);
console.log(require("node:console") === console, console instanceof Console, console.Console === Console);
try {
  new Console({});
} catch (error) {
  console.log(error.code, error.message);
}
