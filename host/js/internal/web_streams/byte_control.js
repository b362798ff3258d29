// The state of a `ReadableStream` of bytes, whose reader may bring its own buffer. All bytes pass through the queue.
"use strict";

const { invalidArgType } = require("internal/errors");
const ReadableControl = require("internal/web_streams/readable_control");
const { invalidState } = require("internal/web_streams/shared");

/** Takes the memory of `view` from its owner. */
function takeBytes(view, name) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, ["Buffer", "TypedArray", "DataView"], view);
  const { byteOffset, byteLength } = view;
  if (byteLength === 0) throw invalidState(`${name} is zero-length or detached`);
  return new Uint8Array(view.buffer.transfer(), byteOffset, byteLength);
}

/** A `Buffer` comes back as its base class, since its own constructor is deprecated. */
const viewClassOf = (view) => (view instanceof Uint8Array ? Uint8Array : view.constructor);

/** A read that has brought its buffer also has `{ View, bytes, filled, least }`. The last two count bytes. */
function settle(read, done) {
  const { View, bytes, filled } = read;
  read.resolve({ done, value: new View(bytes.buffer, bytes.byteOffset, filled / (View.BYTES_PER_ELEMENT ?? 1)) });
}

class ByteControl extends ReadableControl {
  autoAllocateChunkSize;
  /** `{ view }`, while the source has been offered a place to write. */
  #offer = null;

  /** Where the source may put bytes for the first read that waits, if anywhere. */
  get offer() {
    const read = this.reads.peek();
    if (this.#offer !== null || read === undefined) return this.#offer;
    if (read.bytes !== undefined) this.#offer = { view: read.bytes.subarray(read.filled) };
    else if (this.autoAllocateChunkSize) this.#offer = { view: new Uint8Array(this.autoAllocateChunkSize) };
    return this.#offer;
  }

  #withdrawOffer() {
    if (this.#offer !== null) this.#offer.view = null;
    this.#offer = null;
  }

  /** `bytes` are what the source has written for an offer. */
  respond(bytes) {
    if (this.state === "closed") {
      if (bytes.length > 0) throw invalidState("A closed stream takes no bytes");
      this.#withdrawOffer();
      this.endReads();
    } else {
      this.enqueue(bytes.slice());
    }
  }

  enqueue(chunk) {
    this.checkOpen();
    const bytes = takeBytes(chunk, "chunk");
    this.#withdrawOffer();
    this.queue.push(bytes, bytes.length);
    this.#serveReads();
    this.pullIfWanted();
  }

  #serveReads() {
    while (this.reads.length > 0 && this.queue.length > 0) {
      const read = this.reads.peek();
      if (read.bytes === undefined) this.reads.shift().resolve({ done: false, value: this.queue.shift() });
      else if (this.#fill(read)) settle(this.reads.shift(), false);
    }
  }

  /** Gives whether the read has enough. A part of an element is left in the queue for the next one. */
  #fill(read) {
    const available = Math.min(read.bytes.length, read.filled + this.queue.total);
    const hasEnough = available >= read.least;
    const end = hasEnough ? available - (available % (read.View.BYTES_PER_ELEMENT ?? 1)) : available;
    while (read.filled < end) {
      const chunk = this.queue.shift();
      const count = Math.min(chunk.length, end - read.filled);
      read.bytes.set(chunk.subarray(0, count), read.filled);
      read.filled += count;
      if (count < chunk.length) this.queue.unshift(chunk.subarray(count), chunk.length - count);
    }
    return hasEnough;
  }

  readInto(view, leastElements) {
    const View = viewClassOf(view);
    const least = leastElements * (View.BYTES_PER_ELEMENT ?? 1);
    const read = { ...Promise.withResolvers(), View, bytes: takeBytes(view, "view"), filled: 0, least };
    this.isDisturbed = true;
    if (this.state === "errored") return Promise.reject(this.error);
    if (this.state === "closed") {
      settle(read, true);
    } else {
      this.reads.push(read);
      this.#serveReads();
      this.afterRead();
    }
    return read.promise;
  }

  close() {
    const read = this.reads.peek();
    if (read?.filled % (read?.View?.BYTES_PER_ELEMENT ?? 1) > 0) this.fail(invalidState("Partial read"));
    else super.close();
  }

  endReads() {
    for (const read of this.reads.takeAll()) {
      if (read.bytes === undefined || !this.isCloseRequested) read.resolve({ done: true, value: undefined });
      else settle(read, true);
    }
  }

  release() {
    const read = this.reads.peek();
    if (read?.filled > 0) this.queue.unshift(read.bytes.slice(0, read.filled), read.filled);
    super.release();
  }
}

module.exports = ByteControl;
