// `node:readline`
"use strict";

const { nextTick } = require("native/scheduling");
const sequences = require("internal/readline/cursor");
const { ASK, BaseInterface, askWithPromise } = require("internal/readline/interface");
const { validateFunction } = require("internal/validators");

const errors = () => require("internal/errors");

class Interface extends BaseInterface {
  question(query, options, callback) {
    const answer = typeof options === "function" ? options : callback;
    if (typeof answer === "function") this[ASK](query, options?.signal, answer);
  }
}
Interface.prototype.question[Symbol.for("nodejs.util.promisify.custom")] = askWithPromise;

/** Gives whether `stream` has room for more. */
function send(stream, sequence, callback) {
  if (callback !== undefined) validateFunction(callback, "callback");
  if (stream !== undefined && stream !== null && sequence !== "") return stream.write(sequence, callback);
  if (callback !== undefined) nextTick(callback, null);
  return true;
}

function cursorTo(stream, x, y, callback) {
  if (typeof y === "function") [y, callback] = [undefined, y];
  if (Number.isNaN(x)) throw errors().invalidArgValue("x", x);
  if (Number.isNaN(y)) throw errors().invalidArgValue("y", y);
  if (typeof x === "number") return send(stream, sequences.cursorTo(x, y), callback);
  if (typeof y !== "number") return send(stream, "", callback);
  throw errors().codedError(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
}

module.exports = {
  Interface,
  clearLine: (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback),
  clearScreenDown: (stream, callback) => send(stream, sequences.clearScreenDown(), callback),
  createInterface: (...args) => new Interface(...args),
  cursorTo,
  emitKeypressEvents: (stream, owner) => require("internal/readline/keys").emitKeypressEvents(stream, owner),
  moveCursor: (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback),
  get promises() {
    return require("readline/promises");
  },
};
