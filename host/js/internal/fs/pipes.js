// The asynchronous operations on pipes. Done at once, they could wait for what the program itself has yet to do.
// Each has its name in `fs`, and gives a promise, or `undefined` for a file that keeps no one waiting.
"use strict";

const read = require("internal/fs/arguments");
const contents = require("internal/fs/contents");
const { add, handleOf } = require("internal/fs/descriptors");
const { isMistake } = require("internal/fs/later");
const { transfer } = require("internal/fs/transfer");
const { validateArray } = require("internal/validators");
const native = require("native/descriptors");
const files = require("native/files");

const CHUNK_SIZE = 64 << 10;

/** For each handle, the latest write that has not ended. */
const latestWrites = new WeakMap();

/** `file` is a path or a descriptor. Standard output and error are written synchronously, to keep their order. */
function isPipe(file, isWritten) {
  try {
    if (typeof file !== "number") return files.isPipe(read.pathOf(file));
    return file !== 1 && file !== 2 && native.isBlockingPipe(handleOf(file), isWritten);
  } catch {
    // The plain operation reports what is wrong.
    return false;
  }
}

function openPipe(path, flags, mode) {
  const opening = files.beginOpening(...read.openingOf(path, flags, mode));
  // What has failed does so again at once, and then with the system's error.
  return files.whenOpened(opening).then(add, () => contents.open(path, flags, mode));
}

function withPipe(file, flags, mode, use) {
  if (typeof file === "number") return use(file);
  return openPipe(file, flags, mode).then((fd) => use(fd).finally(() => contents.close(fd)));
}

async function readToEnd(fd, options) {
  const Buffer = read.bufferClass();
  const room = Buffer.allocUnsafeSlow(CHUNK_SIZE);
  const chunks = [];
  for (;;) {
    await native.whenReadable(handleOf(fd), native.newWait());
    // This throws if the signal was aborted during the wait.
    const { encoding } = read.optionsOf(options);
    if (!native.isReadable(handleOf(fd))) continue;
    const count = contents.read(fd, room);
    if (count === 0) return read.decodeContents(Buffer.concat(chunks), encoding);
    chunks.push(Buffer.from(room.subarray(0, count)));
  }
}

/** Writes keep their order, and each has a handle of its own, so that closing the file cuts none short. */
function writeRange(handle, view, offset, length) {
  const own = native.duplicate(handle);
  const earlier = latestWrites.get(handle);
  const start = () => writeWaiting(own, view, offset, length);
  const writing = (earlier === undefined ? start() : earlier.then(start, start)).finally(() => {
    native.close(own);
    if (latestWrites.get(handle) === writing) latestWrites.delete(handle);
  });
  latestWrites.set(handle, writing);
  return writing;
}

async function writeWaiting(handle, view, offset, length) {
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

function writev(fd, views) {
  validateArray(views, "buffers");
  const writes = views.map((view) => transfer(writeRange, fd, view, []));
  return Promise.all(writes).then((counts) => counts.reduce((total, count) => total + count, 0));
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
  module.exports[name] = (file, ...args) => {
    try {
      return isPipe(file, name !== "readFile") ? operation(file, ...args) : undefined;
    } catch (error) {
      if (isMistake(error)) throw error;
      return Promise.reject(error);
    }
  };
}
