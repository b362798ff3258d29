// The readable side of a stream. `_read` is asked for more until the buffer reaches the high-water mark.
// While the stream flows, chunks leave as `data` events. Otherwise `readable` tells of them, and `read` takes them.
"use strict";

const { nextTick } = require("native/scheduling");
const { Buffer } = require("buffer");
const { bufferOver } = require("internal/buffer/bytes");
const { invalidChunk, streamError } = require("internal/streams/errors");
const { SideState, fail } = require("internal/streams/lifecycle");
const Queue = require("internal/queue");

const MAX_READ_SIZE = 2 ** 30;

class ReadableState extends SideState {
  #chunks = new Queue();

  constructor(stream, options, side) {
    super(stream, options, side);
    this.readable = undefined;
    /** It is null until something consumes the stream. */
    this.flowing = null;
    this.paused = false;
    this.pipes = [];
    /** The destinations that are full, once one has been. */
    this.awaitDrainWriters = null;
    /** Whether `_read` has yet to answer. */
    this.reading = false;
    this.readingMore = false;
    this.needReadable = false;
    this.emittedReadable = false;
    this.readableListening = false;
    this.resumeScheduled = false;
    this.dataEmitted = false;
    this.ended = false;
    this.endEmitted = false;
    this.decoder = null;
    this.encoding = null;
    if (options?.encoding) this.setEncoding(options.encoding);
  }

  get buffer() {
    return this.#chunks.toArray();
  }

  get pipesCount() {
    return this.pipes.length;
  }

  setEncoding(encoding) {
    const { StringDecoder } = require("string_decoder");
    this.decoder = new StringDecoder(encoding);
    this.encoding = this.decoder.encoding;
    const pieces = this.#chunks.takeAll().map((chunk) => this.decoder.write(chunk));
    const text = pieces.join("");
    if (text !== "") this.#chunks.push(text);
    this.length = text.length;
  }

  /** Gives whether there is room for more. */
  push(chunk, encoding) {
    if (chunk === null) {
      this.reading = false;
      this.#end();
      return false;
    }
    let isText = false;
    if (!this.objectMode && chunk !== undefined) {
      isText = typeof chunk === "string" && (encoding || this.defaultEncoding) === this.encoding;
      if (!isText) chunk = this.#toBuffer(chunk, encoding);
      if (chunk === null) return false;
    }
    if (this.objectMode || chunk?.length > 0) {
      if (this.ended) fail(this.stream, streamError("ERR_STREAM_PUSH_AFTER_EOF"));
      if (this.ended || this.destroyed || this.errored) return false;
      if (this.decoder !== null && !isText) chunk = this.decoder.write(chunk);
    }
    this.reading = false;
    if (this.objectMode || chunk?.length > 0) this.#accept(chunk, false);
    else this.#fillSoon();
    return this.#hasRoom();
  }

  unshift(chunk, encoding) {
    if (chunk === null) return this.push(null);
    if (!this.objectMode) {
      const isText = typeof chunk === "string" && this.encoding !== null;
      const isAsRead = isText && (encoding || this.defaultEncoding) === this.encoding;
      if (!isAsRead && chunk !== undefined) chunk = this.#toBuffer(chunk, encoding);
      if (chunk === null) return false;
      if (!(chunk?.length > 0)) return this.#hasRoom();
      if (isText && !isAsRead) chunk = chunk.toString(this.encoding);
    }
    if (this.endEmitted) fail(this.stream, streamError("ERR_STREAM_UNSHIFT_AFTER_END_EVENT"));
    if (this.endEmitted || this.destroyed || this.errored) return false;
    this.#accept(chunk, true);
    return this.#hasRoom();
  }

  /** It gives null, and the stream fails, if `chunk` is not data. */
  #toBuffer(chunk, encoding) {
    if (chunk instanceof Buffer) return chunk;
    if (typeof chunk === "string") return Buffer.from(chunk, encoding || this.defaultEncoding);
    if (ArrayBuffer.isView(chunk)) return bufferOver(chunk);
    fail(this.stream, invalidChunk(chunk));
    return null;
  }

  #hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  #accept(chunk, isFirst) {
    if (this.flowing && this.length === 0 && !this.sync && this.stream.listenerCount("data") > 0) {
      this.#stopAwaitingDrain();
      this.#emitData(chunk);
    } else {
      this.length += this.objectMode ? 1 : chunk.length;
      if (isFirst) this.#chunks.unshift(chunk);
      else this.#chunks.push(chunk);
      if (this.needReadable) this.announceSoon();
    }
    this.#fillSoon();
  }

  #stopAwaitingDrain() {
    if (this.awaitDrainWriters?.size > 0) this.awaitDrainWriters.clear();
  }

  #emitData(chunk) {
    this.dataEmitted = true;
    this.stream.emit("data", chunk);
  }

  #end() {
    if (this.ended) return;
    const rest = this.decoder?.end();
    if (rest) {
      this.#chunks.push(rest);
      this.length += this.objectMode ? 1 : rest.length;
    }
    this.ended = true;
    if (this.sync) {
      this.announceSoon();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.#announce();
    }
  }

  /** Has `readable` emitted in a later tick. */
  announceSoon() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(() => this.#announce());
  }

  #announce() {
    if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
      this.stream.emit("readable");
      this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.flow();
  }

  flow() {
    while (this.flowing && this.stream.read() !== null);
  }

  #fillSoon() {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(() => this.#fill());
  }

  /** Reads ahead, for as long as `_read` answers at once. */
  #fill() {
    let previous = -1;
    while (this.length !== previous && !this.ended && !this.reading) {
      if (this.length >= this.highWaterMark && !(this.flowing && this.length === 0)) break;
      previous = this.length;
      this.stream.read(0);
    }
    this.readingMore = false;
  }

  /** How much of the buffer answers a request for `size`, which is NaN if any amount will do. */
  #available(size) {
    if (size <= 0 || this.length === 0) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(size)) return this.flowing || this.decoder === null ? this.#chunks.peek().length : this.length;
    if (size <= this.length) return size;
    return this.ended ? this.length : 0;
  }

  read(size) {
    if (size > this.highWaterMark) {
      if (size > MAX_READ_SIZE) throw require("internal/errors").outOfRange("size", "<= 1GiB", size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    if (size !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && !this.#hasRoom()) {
      if (this.length === 0) this.#emitEndSoon();
      else this.announceSoon();
      return null;
    }

    let count = this.#available(size);
    if (count === 0 && this.ended) {
      if (this.length === 0) this.#emitEndSoon();
      return null;
    }
    const wantsMore = this.needReadable || this.length === 0 || this.length - count < this.highWaterMark;
    if (wantsMore && !this.ended && !this.reading && !this.destroyed && !this.errored && this.constructed) {
      this.#askSource();
      if (!this.reading) count = this.#available(size);
    }

    const chunk = count > 0 ? this.#take(count) : null;
    if (this.length === 0 ? !this.ended : chunk === null && this.length <= this.highWaterMark) this.needReadable = true;
    if (this.length === 0 && this.ended && size !== count) this.#emitEndSoon();
    if (chunk !== null) {
      this.#stopAwaitingDrain();
      if (!this.errorEmitted && !this.closeEmitted) this.#emitData(chunk);
    }
    return chunk;
  }

  #askSource() {
    this.reading = true;
    this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.stream, error);
    }
    this.sync = false;
  }

  #take(count) {
    this.length -= count;
    if (this.objectMode || this.#chunks.peek().length === count) return this.#chunks.shift();
    const pieces = [];
    for (let missing = count; missing > 0;) {
      let piece = this.#chunks.shift();
      if (piece.length > missing) {
        this.#chunks.unshift(piece.slice(missing));
        piece = piece.slice(0, missing);
      }
      pieces.push(piece);
      missing -= piece.length;
    }
    if (pieces.length === 1) return pieces[0];
    return this.decoder === null ? Buffer.concat(pieces, count) : pieces.join("");
  }

  #emitEndSoon() {
    if (!this.endEmitted) nextTick(() => this.#emitEnd());
  }

  #emitEnd() {
    // A chunk may have been put back meanwhile.
    if (this.endEmitted || this.length > 0 || this.errored || this.closeEmitted) return;
    const { stream } = this;
    this.endEmitted = true;
    stream.emit("end");
    const other = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) {
      nextTick(() => stream.writable && stream.end());
    } else if (this.autoDestroy && (!other || (other.autoDestroy && (other.finished || other.writable === false)))) {
      stream.destroy();
    }
  }

  resumeSoon() {
    if (this.resumeScheduled) return;
    this.resumeScheduled = true;
    nextTick(() => {
      if (!this.reading) this.stream.read(0);
      this.resumeScheduled = false;
      this.stream.emit("resume");
      this.flow();
      if (this.flowing && !this.reading) this.stream.read(0);
    });
  }

  /** Follows `_construct`. */
  start() {
    if (this.needReadable) this.#fillSoon();
  }

  reopen() {
    this.ended = this.endEmitted = this.readable === false;
    this.reading = false;
  }
}

module.exports = ReadableState;
