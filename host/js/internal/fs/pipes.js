// The asynchronous operations on pipes. Done at once, they could wait for what the program itself has yet to do.
// Each has its name in `fs`, and gives a promise, or `undefined` for a file that keeps no one waiting.
"use strict";

const read = require("internal/fs/arguments");
const contents = require("internal/fs/contents");
const { add, handleOf } = require("internal/fs/descriptors");
const { transfer } = require("internal/fs/transfer");
const { validateArray } = require("internal/validators");
const native = require("native/descriptors");
const files = require("native/files");

const CHUNK_SIZE = 64 << 10;

/** `file` is a path or a descriptor. Standard output and error are written synchronously, to keep their order. */
function isPipe(file) {
  try {
    if (typeof file !== "number") return files.isPipe(read.pathOf(file));
    return file !== 1 && file !== 2 && native.isPipe(handleOf(file));
  } catch {
    // The plain operation reports what is wrong.
    return false;
  }
}

async function openPipe(path, flags, mode) {
  const opening = files.beginOpening(read.pathOf(path), read.flagsOf(flags ?? "r"), read.modeOf(mode ?? 0o666));
  // What has failed does so again at once, and then with the system's error.
  return files.whenOpened(opening).then(add, () => contents.open(path, flags, mode));
}

async function withPipe(file, flags, mode, use) {
  if (typeof file === "number") return use(file);
  const fd = await openPipe(file, flags, mode);
  try {
    return await use(fd);
  } finally {
    contents.close(fd);
  }
}

async function readToEnd(fd, options) {
  const Buffer = read.bufferClass();
  const room = Buffer.allocUnsafeSlow(CHUNK_SIZE);
  const chunks = [];
  for (;;) {
    await native.whenReadable(handleOf(fd), native.newWait());
    const { encoding } = read.optionsOf(options);
    const count = contents.read(fd, room);
    if (count > 0) {
      chunks.push(Buffer.from(room.subarray(0, count)));
      continue;
    }
    const bytes = Buffer.concat(chunks);
    return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
  }
}

async function writeRange(handle, view, offset, length) {
  let count = native.writeWhatFits(handle, view, offset, length, null);
  while (count < length) {
    await native.whenWritable(handle, native.newWait());
    count += native.writeWhatFits(handle, view, offset + count, length - count, null);
  }
  return count;
}

function write(fd, data, ...rest) {
  if (typeof data === "string") return write(fd, read.bufferClass().from(data, rest[1]));
  return transfer(writeRange, fd, data, rest);
}

async function writev(fd, views) {
  validateArray(views, "buffers");
  let total = 0;
  for (const view of views) total += await write(fd, view);
  return total;
}

function writeWhole(file, data, options, usualFlag) {
  const { encoding, flag, mode } = read.optionsOf(options);
  const bytes = read.dataOf(data, encoding);
  return withPipe(file, flag ?? usualFlag, mode, async (fd) => void (await write(fd, bytes)));
}

const OPERATIONS = {
  appendFile: (file, data, options) => writeWhole(file, data, options, "a"),
  open: openPipe,
  readFile: (file, options) => withPipe(file, read.optionsOf(options).flag, undefined, (fd) => readToEnd(fd, options)),
  write,
  writeFile: (file, data, options) => writeWhole(file, data, options, "w"),
  writev,
};

module.exports = { __proto__: null, isPipe };
for (const [name, operation] of Object.entries(OPERATIONS)) {
  module.exports[name] = (file, ...args) => (isPipe(file) ? operation(file, ...args) : undefined);
}
