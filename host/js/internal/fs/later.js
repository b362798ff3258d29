// Makes the asynchronous forms of an operation. It is done at once, and its result comes in the loop's next turn.
"use strict";

const { handleOf } = require("internal/fs/descriptors");
const { validateFunction } = require("internal/validators");
const native = require("native/descriptors");
const { setTimer } = require("native/scheduling");

/** A wrong argument is thrown at the caller. Any other failure goes to the callback. */
const isMistake = (error) => error instanceof TypeError || error instanceof RangeError;

/** `resultsOf` makes the callback's arguments after the error, from the result. */
function callBack(callback, operation, resultsOf = (result) => (result === undefined ? [] : [result])) {
  validateFunction(callback, "cb");
  let outcome;
  try {
    outcome = [null, ...resultsOf(operation())];
  } catch (error) {
    if (isMistake(error)) throw error;
    outcome = [error];
  }
  setTimer(0, () => callback(...outcome));
}

function withCallback(operation) {
  return (...args) => callBack(args.pop(), () => operation(...args));
}

const nextTurn = () => new Promise((resolve) => setTimer(0, resolve));

function withPromise(operation) {
  return async (...args) => {
    try {
      return operation(...args);
    } finally {
      await nextTurn();
    }
  };
}

/** A promise for the moment at which reading `fd` will not block, or nothing if that is now or the read will fail. */
function whenReadable(fd) {
  try {
    const handle = handleOf(fd);
    return native.isReadable(handle) ? undefined : native.whenReadable(handle, native.newWait()).catch(() => {});
  } catch {
    return undefined;
  }
}

module.exports = { callBack, nextTurn, whenReadable, withCallback, withPromise };
