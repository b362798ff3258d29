// `node:fs`. Each operation is written once, synchronously, and gets its other forms here and in `fs/promises`.
"use strict";

const { bufferClass, pathOf, secondsOf } = require("internal/fs/arguments");
const contents = require("internal/fs/contents");
const { callBack, callBackAfter, onceReadable, withCallback } = require("internal/fs/later");
const paths = require("internal/fs/paths");
const pipes = require("internal/fs/pipes");
const { Dirent, Stats } = require("internal/fs/stats");
const lacking = require("internal/util/lacking");
const { validateFunction } = require("internal/validators");
const native = require("native/files");
const { nextTick } = require("native/scheduling");

const CUSTOM_PROMISIFY = Symbol.for("nodejs.util.promisify.custom");
const DEFAULT_READ_SIZE = 16 << 10;

const fs = {
  Dirent,
  Stats,
  _toUnixTimestamp: (time) => secondsOf(time, "time"),
  constants: require("internal/fs/constants"),
};
module.exports = fs;

function define(name, operation) {
  fs[name] = Object.defineProperty(operation, "name", { value: name });
}

for (const [name, operation] of Object.entries({ ...contents, ...paths })) {
  define(`${name}Sync`, (...args) => operation(...args));
  define(name, withCallback(operation, pipes[name]));
}

/** An operation whose callback is given a count and the data. Its promise has them under these keys. */
function defineTransfer(name, countKey, dataKey, begin) {
  define(name, (fd, ...args) => {
    const callback = args.pop();
    validateFunction(callback, "cb");
    const resultsOf = (count) => [count, args[0]];
    const waiting = pipes[name]?.(fd, ...args);
    if (waiting === undefined) begin(fd, args, () => callBack(callback, () => contents[name](fd, ...args), resultsOf));
    else callBackAfter(callback, waiting, resultsOf);
  });
  fs[name][CUSTOM_PROMISIFY] = (...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, count, data) =>
        error ? reject(error) : resolve({ [countKey]: count, [dataKey]: data }),
      );
    });
}

const afterWaiting = (fd, _args, transfer) => onceReadable(fd, transfer);

function withDefaultBuffer(fd, args, transfer) {
  if (args.length < 2 && !ArrayBuffer.isView(args[0]))
    args.unshift(args[0]?.buffer ?? bufferClass().alloc(DEFAULT_READ_SIZE));
  onceReadable(fd, transfer);
}

const atOnce = (_fd, _args, transfer) => transfer();

defineTransfer("read", "bytesRead", "buffer", withDefaultBuffer);
defineTransfer("readv", "bytesRead", "buffers", afterWaiting);
defineTransfer("write", "bytesWritten", "buffer", atOnce);
defineTransfer("writev", "bytesWritten", "buffers", atOnce);

function throwIfFailed(error) {
  if (error) throw error;
}

define("close", (fd, callback = throwIfFailed) => callBack(callback, () => contents.close(fd)));

function existsSync(path) {
  try {
    path = pathOf(path);
  } catch {
    return false;
  }
  return native.exists(path);
}

define("existsSync", existsSync);
define("exists", (path, callback) => {
  validateFunction(callback, "cb");
  callBack(
    (_error, exists = false) => callback(exists),
    () => existsSync(path),
  );
});
fs.exists[CUSTOM_PROMISIFY] = (path) => new Promise((resolve) => fs.exists(path, resolve));

define("cpSync", (from, to, options) => require("internal/fs/copy").copySync(from, to, options));
define("cp", (...args) => {
  const callback = args.pop();
  validateFunction(callback, "cb");
  fs.promises.cp(...args).then(
    () => nextTick(callback, null),
    (error) => nextTick(callback, error),
  );
});

fs.realpath.native = withCallback(paths.realpath);
fs.realpathSync.native = paths.realpath;

define("createReadStream", (path, options) => new fs.ReadStream(path, options));
define("createWriteStream", (path, options) => new fs.WriteStream(path, options));

define("mkdtempDisposableSync", (prefix, options) => require("internal/fs/temporary").makeSync(prefix, options));

define("globSync", (patterns, options) => require("internal/fs/glob").globSync(patterns, options));
define("glob", withCallback(fs.globSync));

define("openAsBlobSync", (path, options) => new (require("internal/blob").Blob)([contents.readFile(path)], options));
define("openAsBlob", async (path, options) => fs.openAsBlobSync(path, options));

Object.assign(fs, lacking("fs", "Utf8Stream unwatchFile watch watchFile"));

const LAZY = {
  Dir: () => require("internal/fs/dir"),
  FileReadStream: () => fs.ReadStream,
  FileWriteStream: () => fs.WriteStream,
  ReadStream: () => require("internal/fs/streams").ReadStream,
  WriteStream: () => require("internal/fs/streams").WriteStream,
  promises: () => require("fs/promises"),
};

for (const [name, load] of Object.entries(LAZY)) {
  let replacement;
  const set = (value) => (replacement = value);
  Object.defineProperty(fs, name, { get: () => replacement ?? load(), set, enumerable: true, configurable: true });
}
