// `node:string_decoder`
"use strict";

const { Buffer } = require("buffer");
const { bufferOver } = require("internal/buffer/bytes");
const { codecOf } = require("internal/buffer/encodings");

const CODEC = Symbol("codec");
/** The bytes that are kept for the next write. */
const HELD = Symbol("held");
const NO_BYTES = Buffer.alloc(0);

/** The length of the sequence that `byte` starts, which is 0 if it continues one. */
function utf8SequenceLength(byte) {
  if (byte < 0x80 || byte >= 0xf8) return 1;
  if (byte < 0xc0) return 0;
  if (byte < 0xe0) return 2;
  return byte < 0xf0 ? 3 : 4;
}

/** How many of the last bytes cannot be decoded until more come. */
function unfinishedLength(encoding, bytes) {
  const { length } = bytes;
  switch (encoding) {
    case "utf8":
      for (let count = 1; count <= 3 && count <= length; count++) {
        const needed = utf8SequenceLength(bytes[length - count]);
        if (needed !== 0) return needed > count ? count : 0;
      }
      return 0;
    case "utf16le": {
      const odd = length % 2;
      const endsInLeadSurrogate = length >= 2 && (bytes[length - odd - 1] & 0xfc) === 0xd8;
      return endsInLeadSurrogate ? odd + 2 : odd;
    }
    case "base64":
    case "base64url":
      return length % 3;
    default:
      return 0;
  }
}

// It is no class, since packages call it on objects of their own.
function StringDecoder(encoding) {
  this[CODEC] = codecOf(encoding || undefined);
  this[HELD] = NO_BYTES;
  this.encoding = this[CODEC].name;
}

StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === "string") return chunk;
  if (!ArrayBuffer.isView(chunk)) {
    throw require("internal/errors").invalidArgType("buf", ["Buffer", "TypedArray", "DataView"], chunk);
  }
  let bytes = chunk instanceof Uint8Array ? chunk : bufferOver(chunk);
  if (this[HELD].length > 0) bytes = Buffer.concat([this[HELD], bytes]);
  const end = bytes.length - unfinishedLength(this[CODEC].name, bytes);
  this[HELD] = end === bytes.length ? NO_BYTES : Buffer.from(bytes.subarray(end));
  return this[CODEC].decode(bytes, 0, end);
};

StringDecoder.prototype.end = function end(chunk) {
  const text = chunk === undefined ? "" : this.write(chunk);
  const held = this[HELD];
  this[HELD] = NO_BYTES;
  return text + held.toString(this[CODEC].name);
};

module.exports = { StringDecoder };
