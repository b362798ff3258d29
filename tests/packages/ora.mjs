import { cursorTo, clearLine, moveCursor } from "node:readline";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import ora, { oraPromise } from "ora";

const stream = Object.assign(new PassThrough({ encoding: "utf8" }), {
  columns: 40,
  isTTY: true,
  clearLine: (direction) => clearLine(stream, direction),
  cursorTo: (x) => cursorTo(stream, x),
  moveCursor: (x, y) => moveCursor(stream, x, y),
});
const options = { stream, isEnabled: true, discardStdin: false, hideCursor: false };
const spinner = ora({ ...options, text: "Loading", spinner: { frames: ["-", "+"], interval: 60_000 } }).start();
spinner.stopAndPersist({ symbol: "*", text: "Loaded" });
console.log(JSON.stringify(stripVTControlCharacters(stream.read())), spinner.isSpinning);
console.log(await oraPromise(Promise.resolve(7), { ...options, successText: (result) => `Got ${result}` }));
console.log(stream.read().endsWith("Got 7\n"));
