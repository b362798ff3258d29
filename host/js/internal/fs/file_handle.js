// The `FileHandle` that `fs.promises.open` gives.
"use strict";

const EventEmitter = require("events");
const fs = require("fs");
const { codedError } = require("internal/errors");
const contents = require("internal/fs/contents");
const { withPromise } = require("internal/fs/later");

const CUSTOM_PROMISIFY = Symbol.for("nodejs.util.promisify.custom");

class FileHandle extends EventEmitter {
  #fd;

  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  async close() {
    const fd = this.#fd;
    if (fd === -1) return;
    this.#fd = -1;
    const closed = withPromise(contents.close)(fd);
    this.emit("close");
    await closed;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  createReadStream(options) {
    return fs.createReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return fs.createWriteStream(undefined, { ...options, fd: this });
  }

  readableWebStream({ autoClose = false } = {}) {
    return require("stream").Readable.toWeb(this.createReadStream({ autoClose }), { type: "bytes" });
  }

  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }
}

/** Each takes the descriptor first. */
const OPERATIONS = {
  appendFile: (fd, data, options) => fs.promises.appendFile({ fd }, data, options),
  chmod: withPromise(contents.fchmod),
  chown: withPromise(contents.fchown),
  datasync: withPromise(contents.fdatasync),
  read: fs.read[CUSTOM_PROMISIFY],
  readFile: (fd, options) => fs.promises.readFile({ fd }, options),
  readv: fs.readv[CUSTOM_PROMISIFY],
  stat: withPromise(contents.fstat),
  sync: withPromise(contents.fsync),
  truncate: withPromise(contents.ftruncate),
  utimes: withPromise(contents.futimes),
  write: fs.write[CUSTOM_PROMISIFY],
  writeFile: (fd, data, options) => fs.promises.writeFile({ fd }, data, options),
  writev: fs.writev[CUSTOM_PROMISIFY],
};

for (const [name, operation] of Object.entries(OPERATIONS)) {
  FileHandle.prototype[name] = async function (...args) {
    if (this.fd === -1) throw Object.assign(codedError(Error, "EBADF", "file closed"), { syscall: name });
    return operation(this.fd, ...args);
  };
}

module.exports = FileHandle;
