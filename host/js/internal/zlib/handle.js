// The `_handle` of a compression stream. Packages call `writeSync` and replace `close`, so both are as in Node.
"use strict";

const native = require("native/zlib");
const { codedError } = require("internal/errors");
const { codes } = require("internal/zlib/constants");

/** Native code gets no more than this many bytes at once, so that a script can be stopped between. */
const STEP = 65536;

const zlibError = (message, errno, code) => Object.assign(new Error(message), { errno, code });

class Handle {
  /** After a write: the room that is left for output, and the bytes of input that were not taken. */
  writeState = new Uint32Array(2);
  #format;
  #start;
  #codec;
  #isEnded = false;
  #firstByte;

  constructor(format, options) {
    this.#format = format;
    this.#start = format.prepare(options);
    this.#codec = this.#start();
  }

  /** Works until the output is full, the input is used up, or the compressed data ends. */
  writeSync(flush, input, inputStart, inputLength, output, outputStart, outputLength) {
    const inputEnd = inputStart + inputLength;
    const outputEnd = outputStart + outputLength;
    if (inputLength > 0) this.#firstByte ??= input[inputStart];
    while (outputStart < outputEnd) {
      if (this.#isEnded) {
        // One gzip member may follow another. Zeros are padding.
        if (inputStart === inputEnd || input[inputStart] === 0 || !this.#format.hasMembers?.(this.#firstByte)) break;
        this.#restart();
      }
      const isLast = inputEnd - inputStart <= STEP;
      const source = input.subarray(inputStart, Math.min(inputEnd, inputStart + STEP));
      const target = output.subarray(outputStart, Math.min(outputEnd, outputStart + STEP));
      const { read, written, isEnded, failure } = native.step(this.#codec, isLast ? flush : 0, source, target);
      if (failure) throw zlibError(failure[1], failure[0], this.#format.codeOf(failure[0]));
      inputStart += read;
      outputStart += written;
      this.#isEnded = isEnded;
      const isStalled = read === 0 && written === 0;
      if (isStalled || (inputStart === inputEnd && written < target.length)) break;
    }
    const isCutShort = flush === this.#format.finish && !this.#isEnded && outputStart < outputEnd;
    if (isCutShort) throw zlibError("unexpected end of file", codes.Z_BUF_ERROR, "Z_BUF_ERROR");
    this.writeState[0] = outputEnd - outputStart;
    this.writeState[1] = inputEnd - inputStart;
  }

  /** What was written before must have been flushed. */
  setLevel(level) {
    if (!native.setLevel(this.#codec, level)) throw codedError(Error, "Z_STREAM_ERROR", "Failed to set parameters");
  }

  #restart() {
    native.close(this.#codec);
    this.#codec = this.#start();
    this.#isEnded = false;
  }

  reset() {
    this.#restart();
    this.#firstByte = undefined;
  }

  close() {
    native.close(this.#codec);
  }
}

module.exports = Handle;
