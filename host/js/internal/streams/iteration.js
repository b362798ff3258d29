// From readable streams to async iterators, and back.
"use strict";

const { nextTick } = require("native/scheduling");
const { Buffer } = require("buffer");
const { streamError } = require("internal/streams/errors");
const { destroy, finished } = require("internal/streams/finished");

async function* iterate(stream, destroysOnReturn) {
  let wake = null;
  /** `{ error }`, once the stream is over. */
  let outcome = null;
  const notify = () => wake?.();
  stream.on("readable", notify);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    outcome = { error };
    notify();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome === null) await new Promise((resolve) => (wake = resolve));
      else if (outcome.error) throw outcome.error;
      else return;
    }
  } finally {
    const isSpent = outcome === null ? destroysOnReturn : stream._readableState.autoDestroy;
    if (isSpent && (destroysOnReturn || outcome.error)) {
      destroy(stream, null);
    } else {
      stream.removeListener("readable", notify);
      stopWatching();
    }
  }
}

const isThenable = (value) => typeof value?.then === "function";

/** Tells `iterator` that no more is wanted. */
async function closeIterator(iterator, error) {
  if (error && typeof iterator.throw === "function") {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === "function") await (await iterator.return()).value;
}

/** A stream of the class `Type`, with the values of `iterable`. A string or a buffer is one value. */
function from(Type, iterable, options) {
  if (typeof iterable === "string" || iterable instanceof Buffer) {
    const read = function () {
      this.push(iterable);
      this.push(null);
    };
    return new Type({ objectMode: true, ...options, read });
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) {
    throw require("internal/errors").invalidArgType("iterable", "Iterable", iterable);
  }
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Type({ objectMode: true, highWaterMark: 1, ...options });
  let isPumping = false;

  // It awaits only what is asynchronous, so the values of an array are pushed at once.
  async function pump() {
    isPumping = true;
    try {
      for (let hasRoom = true; hasRoom;) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) {
          stream.push(null);
          return;
        }
        const value = isThenable(step.value) ? await step.value : step.value;
        if (value === null) throw streamError("ERR_STREAM_NULL_VALUES");
        hasRoom = stream.push(value);
      }
      isPumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => {
    if (!isPumping) pump();
  };
  stream._destroy = (error, callback) => {
    closeIterator(iterator, error).then(
      () => nextTick(callback, error),
      (failure) => nextTick(callback, failure || error),
    );
  };
  return stream;
}

module.exports = { from, isThenable, iterate };
