// Makes the asynchronous forms of an operation. It is done at once, and its result comes in the loop's next turn.
"use strict";

const { handleOf } = require("internal/fs/descriptors");
const { validateFunction } = require("internal/validators");
const native = require("native/descriptors");
const { nextTick, setTimer } = require("native/scheduling");

/** A wrong argument is thrown at the caller. Any other failure goes to the callback. */
const isMistake = (error) => error instanceof TypeError || error instanceof RangeError;

const asArguments = (result) => (result === undefined ? [] : [result]);

/** `resultsOf` makes the callback's arguments after the error, from the result. */
function callBack(callback, operation, resultsOf = asArguments) {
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

/** Like `callBack`, for an operation that is under way. */
function callBackAfter(callback, waiting, resultsOf = asArguments) {
  waiting.then(
    (result) => nextTick(callback, null, ...resultsOf(result)),
    (error) => nextTick(callback, error),
  );
}

/** `ofPipe` is the operation's form in `internal/fs/pipes`, if it has one. */
function withCallback(operation, ofPipe) {
  return (...args) => {
    const callback = args.pop();
    validateFunction(callback, "cb");
    const waiting = ofPipe?.(...args);
    if (waiting === undefined) callBack(callback, () => operation(...args));
    else callBackAfter(callback, waiting);
  };
}

const nextTurn = () => new Promise((resolve) => setTimer(0, resolve));

function withPromise(operation, ofPipe) {
  return async (...args) => {
    const waiting = ofPipe?.(...args);
    if (waiting !== undefined) return waiting;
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

module.exports = { callBack, callBackAfter, isMistake, nextTurn, whenReadable, withCallback, withPromise };
