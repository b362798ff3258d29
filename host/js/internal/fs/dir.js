// `fs.Dir`: a folder's entries, one by one.
"use strict";

const { codedError } = require("internal/errors");
const { withCallback, withPromise } = require("internal/fs/later");

const later = (operation, callback) =>
  callback === undefined ? withPromise(operation)() : withCallback(operation)(callback);

class Dir {
  #path;
  /** Null once it is closed. */
  #entries;

  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  #checkOpen() {
    if (this.#entries === null) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
  }

  readSync() {
    this.#checkOpen();
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.#checkOpen();
    this.#entries = null;
  }

  read(callback) {
    return later(() => this.readSync(), callback);
  }

  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  async *entries() {
    try {
      for (let entry = await this.read(); entry !== null; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = null;
    }
  }

  [Symbol.dispose]() {
    this.#entries = null;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = null;
  }
}

module.exports = Dir;
