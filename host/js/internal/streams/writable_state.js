// The writable side of a stream. One write is under way at a time, and the rest wait in a queue.
// No callback of a write runs before `write` has returned.
"use strict";

const { nextTick } = require("native/scheduling");
const { streamError } = require("internal/streams/errors");
const { SideState, fail, recordError } = require("internal/streams/lifecycle");
const Queue = require("internal/queue");

function ignore() {}

class WritableState extends SideState {
  /** Each is `{ chunk, encoding, callback }`. */
  #waiting = new Queue();
  #isFlushing = false;
  /** The size and the callback of the write that is under way. */
  #currentSize = 0;
  #currentCallback = ignore;
  /** `{ callback, count }` for the last writes that finished at once and have the same callback. They share a tick. */
  #lastBatch = null;
  #endCallbacks = [];
  #onWritten = (error) => this.#written(error);

  constructor(stream, options, side) {
    super(stream, options, side);
    this.decodeStrings = options?.decodeStrings !== false;
    this.writable = undefined;
    this.writing = false;
    this.corked = 0;
    this.needDrain = false;
    /** How many callbacks must run before the stream can finish. */
    this.pendingcb = 0;
    this.ending = false;
    this.ended = false;
    this.finalCalled = false;
    this.prefinished = false;
    this.finished = false;
  }

  get bufferedRequestCount() {
    return this.#waiting.length;
  }

  get buffered() {
    return this.getBuffer();
  }

  getBuffer() {
    return this.#waiting.toArray();
  }

  /** Gives whether there is room for more. */
  write(chunk, encoding, callback = ignore) {
    const size = this.objectMode ? 1 : chunk.length;
    this.length += size;
    this.pendingcb++;
    if (this.writing || this.corked > 0 || this.errored || !this.constructed) {
      this.#waiting.push({ chunk, encoding, callback });
    } else {
      this.#enter(size, callback);
      this.stream._write(chunk, encoding, this.#onWritten);
      this.sync = false;
    }
    if (this.length >= this.highWaterMark && this.length > 0) {
      this.needDrain = true;
      return false;
    }
    return !this.errored && !this.destroyed;
  }

  #enter(size, callback) {
    this.#currentSize = size;
    this.#currentCallback = callback;
    this.writing = true;
    this.sync = true;
  }

  /** Starts the writes that are waiting, if nothing holds them back. */
  flush() {
    if (this.#isFlushing || this.corked > 0 || this.destroyed || !this.constructed) return;
    this.#isFlushing = true;
    if (!this.writing && this.#waiting.length > 1 && this.stream._writev) this.#writeAllWaiting();
    else while (!this.writing && this.#waiting.length > 0) this.#writeFirstWaiting();
    this.#isFlushing = false;
  }

  #writeFirstWaiting() {
    const { chunk, encoding, callback } = this.#waiting.shift();
    this.#enter(this.objectMode ? 1 : chunk.length, callback);
    if (this.destroyed) this.#written(streamError("ERR_STREAM_DESTROYED", "write"));
    else this.stream._write(chunk, encoding, this.#onWritten);
    this.sync = false;
  }

  #writeAllWaiting() {
    const writes = this.#waiting.takeAll();
    const callbacks = [];
    writes.allBuffers = true;
    for (const { encoding, callback } of writes) {
      if (encoding !== "buffer") writes.allBuffers = false;
      if (callback !== ignore) callbacks.push(callback);
    }
    this.pendingcb -= writes.length - 1;
    this.#enter(this.length, callbacks.length === 0 ? ignore : (error) => callbacks.forEach((each) => each(error)));
    this.stream._writev(writes, this.#onWritten);
    this.sync = false;
  }

  #written(error) {
    if (!this.writing) {
      fail(this.stream, streamError("ERR_MULTIPLE_CALLBACK"));
      return;
    }
    const callback = this.#currentCallback;
    const isImmediate = this.sync;
    this.writing = false;
    this.length -= this.#currentSize;
    if (error) {
      recordError(this.stream, error);
      if (isImmediate) nextTick(() => this.#reportFailure(error, callback));
      else this.#reportFailure(error, callback);
      return;
    }
    if (this.#waiting.length > 0) this.flush();
    if (isImmediate) this.#reportLater(callback);
    else this.#report(callback, 1);
  }

  #reportLater(callback) {
    if (this.#lastBatch?.callback === callback) {
      this.#lastBatch.count++;
    } else if (callback !== ignore || this.destroyed || (this.needDrain && this.length === 0)) {
      const batch = { callback, count: 1 };
      this.#lastBatch = batch;
      nextTick(() => {
        if (this.#lastBatch === batch) this.#lastBatch = null;
        this.#report(callback, batch.count);
      });
    } else {
      this.pendingcb--;
      if (this.ending) this.#advance(true);
    }
  }

  #report(callback, count) {
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.stream.emit("drain");
    }
    for (let i = 0; i < count; i++) {
      this.pendingcb--;
      callback(null);
    }
    if (this.destroyed) this.#refuseWaiting();
    if (this.ending) this.#advance(true);
  }

  #reportFailure(error, callback) {
    this.pendingcb--;
    callback(error);
    this.#refuseWaiting();
    fail(this.stream, error);
  }

  /** For `destroy`. */
  abandonWrites() {
    if (this.#waiting.length > 0 || this.#endCallbacks.length > 0) nextTick(() => this.#refuseWaiting());
  }

  #refuseWaiting() {
    if (this.writing) return;
    for (const { chunk, callback } of this.#waiting.takeAll()) {
      this.length -= this.objectMode ? 1 : chunk.length;
      if (callback !== ignore) callback(this.errored ?? streamError("ERR_STREAM_DESTROYED", "write"));
    }
    for (const callback of this.#endCallbacks.splice(0)) {
      callback(this.errored ?? streamError("ERR_STREAM_DESTROYED", "end"));
    }
  }

  /** `refusal` is the error of the last chunk, if that could not be written. */
  end(callback, refusal) {
    if (this.corked > 0) {
      this.corked = 1;
      this.stream.uncork();
    }
    if (!refusal && !this.ending && !this.errored && !this.destroyed) {
      this.ending = true;
      this.#advance(true);
      this.ended = true;
    }
    if (callback === undefined) return;
    if (refusal) nextTick(callback, refusal);
    else if (this.finished) nextTick(callback, streamError("ERR_STREAM_ALREADY_FINISHED", "end"));
    else if (this.destroyed) nextTick(callback, streamError("ERR_STREAM_DESTROYED", "end"));
    else if (this.errored) nextTick(callback, this.errored);
    else this.#endCallbacks.push(callback);
  }

  #isReadyToFinish() {
    const isIdle = this.constructed && !this.writing && this.length === 0 && this.#waiting.length === 0;
    const hasFailed = this.destroyed || this.errored || this.errorEmitted || this.closeEmitted;
    return this.ending && isIdle && !this.finished && !hasFailed;
  }

  /** Goes on towards `finish`, by way of `_final` and `prefinish`. */
  #advance(defers) {
    if (!this.#isReadyToFinish()) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.stream._final === "function") this.#callFinal();
      else this.#prefinish();
    }
    if (this.pendingcb > 0) return;
    this.pendingcb++;
    const finishIfReady = () => {
      if (this.#isReadyToFinish()) this.#finish();
      else this.pendingcb--;
    };
    if (defers) nextTick(finishIfReady);
    else finishIfReady();
  }

  #prefinish() {
    this.prefinished = true;
    this.stream.emit("prefinish");
  }

  #callFinal() {
    let isCalled = false;
    const done = (error) => {
      if (isCalled) {
        fail(this.stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
        return;
      }
      isCalled = true;
      this.pendingcb--;
      if (error) {
        for (const callback of this.#endCallbacks.splice(0)) callback(error);
        fail(this.stream, error, this.sync);
      } else if (this.#isReadyToFinish()) {
        this.#prefinish();
        this.pendingcb++;
        nextTick(() => this.#finish());
      }
    };
    this.pendingcb++;
    this.sync = true;
    try {
      this.stream._final(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  #finish() {
    this.pendingcb--;
    this.finished = true;
    for (const callback of this.#endCallbacks.splice(0)) callback(null);
    this.stream.emit("finish");
    const other = this.stream._readableState;
    const isOtherDone = !other || (other.autoDestroy && (other.endEmitted || other.readable === false));
    if (this.autoDestroy && isOtherDone) this.stream.destroy();
  }

  /** Follows `_construct`. */
  start() {
    this.flush();
    this.#advance(false);
  }

  reopen() {
    this.ending = this.ended = this.finished = this.writable === false;
    this.finalCalled = this.prefinished = false;
  }
}

module.exports = WritableState;
