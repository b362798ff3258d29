// Each way to read the named pipe `pipe` meets a way to write it. The first of the two must not keep the other waiting.
const fs = require("fs");
const { text } = require("stream/consumers");
const { finished } = require("stream/promises");
const { setTimeout: sleep } = require("timers/promises");
const { promisify } = require("util");

// More than a pipe holds.
const DATA = "\xe9x".repeat(100_000);

async function withHandle(flags, use) {
  const handle = await fs.promises.open("pipe", flags);
  return use(handle).finally(() => handle.close());
}

const readers = [
  () => promisify(fs.readFile)("pipe", "utf8"),
  () => fs.promises.readFile("pipe").then(String),
  () => text(fs.createReadStream("pipe")),
  () => withHandle("r", (handle) => handle.readFile("utf8")),
];
const writers = [
  () => promisify(fs.writeFile)("pipe", DATA),
  () => fs.promises.appendFile("pipe", [DATA]),
  () => finished(fs.createWriteStream("pipe").end(DATA)),
  () => withHandle("w", (handle) => handle.write(DATA)),
  () => withHandle("w", (handle) => handle.writev([Buffer.from(DATA)])),
];

(async () => {
  let count = 0;
  for (const read of readers) {
    for (const write of writers) {
      const [first] = await Promise.all([read(), sleep(1).then(write)]);
      const [second] = await Promise.all([sleep(1).then(read), write()]);
      count += (first === DATA) + (second === DATA);
    }
  }
  console.log(count);

  // Writes keep their order, and outlast a close.
  const reading = fs.promises.readFile("pipe", "utf8");
  const fd = await promisify(fs.open)("pipe", "w");
  for (const letter of "abc") fs.write(fd, letter.repeat(100_000), () => {});
  fs.closeSync(fd);
  console.log((await reading).replace(/(.)\1{99999}/g, "$1"));

  // One write wakes all that wait, and those that come too late must wait again.
  const [source, sink] = await Promise.all(["r", "w"].map((flags) => promisify(fs.open)("pipe", flags)));
  const readByte = async () => {
    const { buffer, bytesRead } = await promisify(fs.read)(source, Buffer.alloc(1), 0, 1, null);
    return buffer.subarray(0, bytesRead);
  };
  const readAll = () => promisify(fs.readFile)(source);
  const waiting = Promise.all([readByte(), readByte(), readAll(), readAll()]);
  for (const letter of "defg") {
    await sleep(5);
    fs.writeSync(sink, letter);
  }
  fs.closeSync(sink);
  console.log([...(await waiting).join("")].sort().join(""));
  fs.closeSync(source);

  const idle = fs.openSync("pipe", fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  console.log((await promisify(fs.readFile)(idle)).length);
  fs.readFile("pipe", { signal: AbortSignal.abort() }, (error) => console.log(error.name));
})();
