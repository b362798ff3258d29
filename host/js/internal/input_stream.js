// A stream that reads from a pipe, a terminal or a file. While it is paused, it does not keep the program alive.
"use strict";

const { Buffer } = require("buffer");
const { handleOf } = require("internal/fs/descriptors");
const Readable = require("internal/streams/readable");
const native = require("native/descriptors");
const { nextTick, setTimer } = require("native/scheduling");

const CHUNK_SIZE = 64 << 10;

/** Gets the next chunk once the stream wants one, and the descriptor has one. */
class Reader {
  isWanted = false;
  isPaused = false;
  isReferenced = true;
  /** Present while it waits for the descriptor. */
  #wait = null;
  #isScheduled = false;
  #scratch = Buffer.allocUnsafeSlow(CHUNK_SIZE);
  #stream;

  constructor(stream) {
    this.#stream = stream;
  }

  /** Call this after any change to the public fields. */
  update() {
    if (this.#wait !== null) native.cancelWait(this.#wait);
    this.#wait = null;
    if (!this.#mayRead() || this.#isScheduled) return;
    const handle = handleOf(this.#stream.fd);
    if (native.isReadable(handle)) {
      this.#isScheduled = true;
      setTimer(0, () => this.#read());
      return;
    }
    const wait = (this.#wait = native.newWait());
    const whenReadable = this.isReferenced ? native.whenReadable : native.whenReadableInBackground;
    whenReadable(handle, wait).then(
      () => wait === this.#wait && this.update(),
      (error) => this.#stream.destroy(error),
    );
  }

  #mayRead() {
    return this.isWanted && !this.isPaused && !this.#stream.destroyed;
  }

  #read() {
    this.#isScheduled = false;
    if (!this.#mayRead()) return;
    let count;
    try {
      const handle = handleOf(this.#stream.fd);
      // Another read may have taken the data since.
      if (!native.isReadable(handle)) return this.update();
      count = native.read(handle, this.#scratch, 0, CHUNK_SIZE, null);
    } catch (error) {
      this.#stream.destroy(error);
      return;
    }
    this.isWanted = false;
    this.#stream.bytesRead += count;
    this.#stream.push(count === 0 ? null : Buffer.copyBytesFrom(this.#scratch, 0, count));
  }
}

const READER = Symbol("reader");

function change(stream, fields) {
  Object.assign(stream[READER], fields).update();
  return stream;
}

function InputStream(fd) {
  Readable.call(this, { highWaterMark: CHUNK_SIZE });
  this.fd = fd;
  this.bytesRead = 0;
  this[READER] = new Reader(this);
  // A pause that is taken back at once, as by a pipe's, changes nothing.
  this.on("pause", () => nextTick(() => this.readableFlowing || change(this, { isPaused: true })));
  this.on("resume", () => change(this, { isPaused: false }));
}
Object.setPrototypeOf(InputStream.prototype, Readable.prototype);
Object.setPrototypeOf(InputStream, Readable);

Object.assign(InputStream.prototype, {
  read(size) {
    if (this[READER].isPaused && (size !== 0 || this.listenerCount("readable") > 0)) change(this, { isPaused: false });
    return Readable.prototype.read.call(this, size);
  },
  _read() {
    change(this, { isWanted: true });
  },
  _destroy(error, callback) {
    change(this, { isWanted: false });
    callback(error);
  },
  ref() {
    return change(this, { isReferenced: true });
  },
  unref() {
    return change(this, { isReferenced: false });
  },
});

module.exports = InputStream;
