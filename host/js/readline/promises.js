// `node:readline/promises`
"use strict";

const { nextTick } = require("native/scheduling");
const sequences = require("internal/readline/cursor");
const { BaseInterface, askWithPromise } = require("internal/readline/interface");
const { validateInteger } = require("internal/validators");

class Interface extends BaseInterface {
  question(query, options) {
    return askWithPromise.call(this, query, options);
  }
}

/** Collects movements of the cursor, to write them at once. */
class Readline {
  #stream;
  #commitsEach;
  #pending = "";

  constructor(stream, options = undefined) {
    if (!stream?.writable) throw require("internal/errors").invalidArgType("stream", "Writable", stream);
    this.#stream = stream;
    this.#commitsEach = Boolean(options?.autoCommit);
  }

  #add(sequence) {
    if (this.#commitsEach) nextTick(() => this.#stream.write(sequence));
    else this.#pending += sequence;
    return this;
  }

  cursorTo(x, y = undefined) {
    validateInteger(x, "x");
    validateInteger(y ?? 0, "y");
    return this.#add(sequences.cursorTo(x, y));
  }

  moveCursor(dx, dy) {
    validateInteger(dx, "dx");
    validateInteger(dy, "dy");
    return this.#add(sequences.moveCursor(dx, dy));
  }

  clearLine(direction) {
    validateInteger(direction, "dir", -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.#pending = "";
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = "";
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (...args) => new Interface(...args) };
