// `node:fs/promises`
"use strict";

const { dataOf, optionsOf } = require("internal/fs/arguments");
const contents = require("internal/fs/contents");
const { nextTurn, withPromise } = require("internal/fs/later");
const paths = require("internal/fs/paths");
const pipes = require("internal/fs/pipes");
const lacking = require("internal/util/lacking");

const fileHandle = () => require("internal/fs/file_handle");

const open = withPromise(contents.open, pipes.open);
const readFile = withPromise(contents.readFile, pipes.readFile);
const writeFile = withPromise(contents.writeFile, pipes.writeFile);

/** A path, or the descriptor of a `FileHandle`. */
const fileOf = (file) => (typeof file?.fd === "number" ? file.fd : file);

/** `data` may also be an iterable of chunks, such as a stream. */
async function writeWhole(file, data, options, flag) {
  options = { flag, ...optionsOf(options) };
  file = fileOf(file);
  const isIterable =
    typeof data === "object" && data !== null && (Symbol.asyncIterator in data || Symbol.iterator in data);
  if (!isIterable || ArrayBuffer.isView(data)) return writeFile(file, data, options);
  const fd = typeof file === "number" ? file : await open(file, options.flag ?? flag, options.mode);
  try {
    const write = pipes.isPipe(fd, true) ? pipes.writeFile : contents.writeFile;
    for await (const chunk of data) await write(fd, dataOf(chunk, options.encoding), { signal: options.signal });
    if (options.flush) contents.fsync(fd);
  } finally {
    if (fd !== file) contents.close(fd);
  }
  return nextTurn();
}

module.exports = {
  ...Object.fromEntries(Object.entries(paths).map(([name, operation]) => [name, withPromise(operation)])),
  appendFile: (file, data, options) => writeWhole(file, data, options, "a"),
  constants: require("internal/fs/constants"),
  cp: (from, to, options) => require("internal/fs/copy").copyAsync(from, to, options),
  glob: (patterns, options) => require("internal/fs/glob").glob(patterns, options),
  mkdtempDisposable: (prefix, options) => require("internal/fs/temporary").make(prefix, options),
  open: async (path, flags, mode) => new (fileHandle())(await open(path, flags, mode)),
  readFile: (file, options) => readFile(fileOf(file), options),
  truncate: withPromise(contents.truncate),
  writeFile: (file, data, options) => writeWhole(file, data, options, "w"),
  ...lacking("fs.promises", "lchmod watch"),
};
