// Usage: ENGINE copy.js FILE [events|iterator] <INPUT
// Copies standard input to FILE line by line, as a filter would, and prints how many lines there were.
const { once } = require("node:events");
const { createWriteStream } = require("node:fs");
const { createInterface } = require("node:readline");

const [file, style = "events"] = process.argv.slice(2);
const output = createWriteStream(file);
const lines = createInterface({ input: process.stdin, crlfDelay: Infinity });
let count = 0;

const STYLES = {
  async events() {
    const resume = () => lines.resume();
    output.on("drain", resume);
    lines.on("line", (line) => {
      count++;
      if (!output.write(`${line}\n`)) lines.pause();
    });
    await once(lines, "close");
    output.off("drain", resume);
  },

  async iterator() {
    for await (const line of lines) {
      count++;
      if (!output.write(`${line}\n`)) await once(output, "drain");
    }
  },
};

STYLES[style]().then(() => output.end(() => console.log(count)));
