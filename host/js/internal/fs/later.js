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

function wouldBlock(fd) {
  try {
    return !native.isReadable(handleOf(fd));
  } catch {
    // The read reports what is wrong.
    return false;
  }
}

/** Calls `read` when reading `fd` will not block. It asks again after a wait, since another read may have been first. */
function onceReadable(fd, read) {
  if (!wouldBlock(fd)) return read();
  native.whenReadable(handleOf(fd), native.newWait()).then(
    () => nextTick(onceReadable, fd, read),
    () => nextTick(read),
  );
}

module.exports = { callBack, callBackAfter, isMistake, nextTurn, onceReadable, withCallback, withPromise };
