// The methods of `Buffer`, other than those for numbers.
"use strict";

const native = require("native/buffer");
const { MAX_LENGTH, RawBuffer, SHORT, bufferOver, isUint8Array, validateUint8Array } = require("internal/buffer/bytes");
const { UTF8, UTF16, codecOf } = require("internal/buffer/encodings");
const { outOfBounds } = require("internal/buffer/numbers");

const errors = () => require("internal/errors");
const validators = () => require("internal/validators");
const { fill: fillWithByte, indexOf: indexOfByte, lastIndexOf: lastIndexOfByte, set } = Uint8Array.prototype;

const settings = { inspectMaxBytes: 50 };

const toInteger = (value) => Math.trunc(value) || 0;
const part = (bytes, start, end) => new RawBuffer(bytes.buffer, bytes.byteOffset + start, end - start);

function validateIndex(value, name, most = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(value) || value < 0 || value > most) validators().validateInteger(value, name, 0, most);
}

/** A negative index counts from the end. */
function clampIndex(index, length) {
  index = toInteger(index);
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}

function fromString(text, codec) {
  if (codec === UTF8 && text.length <= SHORT) {
    const buffer = new RawBuffer(text.length);
    let allBits = 0;
    for (let i = 0; i < text.length; i++) allBits |= buffer[i] = text.charCodeAt(i);
    if (allBits < 0x80) return buffer;
  }
  return bufferOver(codec.encode(text));
}

function compareBytes(first, second) {
  const shared = Math.min(first.length, second.length);
  if (shared > SHORT) return native.compare(first, second);
  for (let i = 0; i < shared; i++) {
    if (first[i] !== second[i]) return first[i] < second[i] ? -1 : 1;
  }
  return Math.sign(first.length - second.length);
}

function search(bytes, value, offset, end, encoding, isForward) {
  if (typeof offset === "string") [offset, encoding] = [undefined, offset];
  else if (typeof end === "string") [end, encoding] = [undefined, end];
  end = end === undefined ? bytes.length : Math.min(Math.max(toInteger(end), 0), bytes.length);
  offset = Math.trunc(offset);
  if (Number.isNaN(offset)) offset = isForward ? 0 : bytes.length;
  if (offset < 0) offset += bytes.length;

  if (typeof value === "number") {
    if (!isForward)
      return offset < 0 || end === 0 ? -1 : lastIndexOfByte.call(bytes, value & 255, Math.min(offset, end - 1));
    const found = indexOfByte.call(bytes, value & 255, Math.max(offset, 0));
    return found < end ? found : -1;
  }
  if (typeof value !== "string" && !isUint8Array(value)) {
    throw errors().invalidArgType("value", ["number", "string", "Buffer", "Uint8Array"], value);
  }
  const codec = codecOf(encoding);
  const needle = typeof value === "string" ? fromString(value, codec) : value;
  if (needle.length === 0) return Math.min(Math.max(offset, 0), end);
  // In UTF-16, a match must start at a code unit.
  for (;;) {
    const found = isForward
      ? native.find(bytes, offset, end, needle)
      : native.findLast(bytes, 0, Math.min(offset + needle.length, end), needle);
    if (codec !== UTF16 || found % 2 !== 1) return found;
    offset = isForward ? found + 1 : found - 1;
  }
}

function patternOf(value, encoding) {
  if (typeof value !== "string") return bufferOver(value);
  if (encoding !== undefined && encoding !== null) validators().validateString(encoding, "encoding");
  return value === "" ? Uint8Array.of(0) : fromString(value, codecOf(encoding || undefined));
}

function swap(bytes, size) {
  if (bytes.length % size !== 0) {
    const message = `Buffer size must be a multiple of ${size * 8}-bits`;
    throw errors().codedError(RangeError, "ERR_INVALID_BUFFER_SIZE", message);
  }
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

const methods = {
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
    if (!ArrayBuffer.isView(target)) validateUint8Array(target, "target");
    targetStart = Math.floor(targetStart) || 0;
    sourceStart = Math.floor(sourceStart) || 0;
    sourceEnd = Math.floor(sourceEnd) || 0;
    if (targetStart < 0) throw errors().outOfRange("targetStart", ">= 0", targetStart);
    if (sourceStart < 0 || sourceStart > this.length) {
      throw errors().outOfRange("sourceStart", `>= 0 && <= ${this.length}`, sourceStart);
    }
    if (sourceEnd < 0) throw errors().outOfRange("sourceEnd", ">= 0", sourceEnd);
    const count = Math.min(Math.min(sourceEnd, this.length) - sourceStart, target.byteLength - targetStart);
    if (count <= 0) return 0;
    const source = count === this.length ? this : part(this, sourceStart, sourceStart + count);
    set.call(isUint8Array(target) ? target : bufferOver(target), source, targetStart);
    return count;
  },

  toString(encoding, start, end) {
    const first = start === undefined ? 0 : Math.max(toInteger(start), 0);
    const last = end === undefined ? this.length : Math.min(toInteger(end), this.length);
    return last <= first ? "" : codecOf(encoding).decode(this, first, last);
  },

  equals(other) {
    validateUint8Array(other, "otherBuffer");
    return this.length === other.length && compareBytes(this, other) === 0;
  },

  inspect(_depth, options) {
    const shown = Math.min(this.length, settings.inspectMaxBytes);
    const hidden = this.length - shown;
    let text = native.decodeHex(this, 0, shown).replace(/..(?!$)/g, "$& ");
    if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? "s" : ""}`;
    // Listing the keys of a large buffer would cost more than its extra properties are worth.
    const extraKeys = options && this.length <= 4096 ? Object.keys(this).slice(this.length) : [];
    const extras = extraKeys.map((key) => `${key}: ${require("internal/inspect").inspect(this[key], options)}`);
    return `<${this.constructor.name} ${(text === "" ? extras : [text, ...extras]).join(", ")}>`;
  },

  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = this.length) {
    validateUint8Array(target, "target");
    if (arguments.length === 1) return compareBytes(this, target);
    validateIndex(targetStart, "targetStart");
    validateIndex(targetEnd, "targetEnd", target.length);
    validateIndex(sourceStart, "sourceStart");
    validateIndex(sourceEnd, "sourceEnd", this.length);
    return compareBytes(this.subarray(sourceStart, sourceEnd), target.subarray(targetStart, targetEnd));
  },

  indexOf(value, offset, end, encoding) {
    return search(this, value, offset, end, encoding, true);
  },

  lastIndexOf(value, offset, end, encoding) {
    return search(this, value, offset, end, encoding, false);
  },

  includes(value, offset, end, encoding) {
    return search(this, value, offset, end, encoding, true) !== -1;
  },

  fill(value, offset = 0, end = this.length, encoding = undefined) {
    if (typeof value === "string" && typeof offset === "string") [offset, end, encoding] = [0, this.length, offset];
    else if (typeof value === "string" && typeof end === "string") [end, encoding] = [this.length, end];
    const pattern = typeof value === "string" || ArrayBuffer.isView(value) ? patternOf(value, encoding) : undefined;
    validateIndex(offset, "offset");
    validateIndex(end, "end", this.length);
    if (offset >= end) return this;
    if (pattern === undefined) return fillWithByte.call(this, value, offset, end);
    if (pattern.length === 0) throw errors().invalidArgValue("value", value);
    set.call(this, pattern.subarray(0, end - offset), offset);
    for (let filled = pattern.length; offset + filled < end; filled *= 2) {
      this.copyWithin(offset + filled, offset, offset + Math.min(filled, end - offset - filled));
    }
    return this;
  },

  write(text, offset = 0, length = undefined, encoding = undefined) {
    if (typeof offset === "string" && length === undefined) [offset, encoding] = [0, offset];
    else if (typeof length === "string") [length, encoding] = [undefined, length];
    validateIndex(offset, "offset", this.length);
    if (length !== undefined) validateIndex(length, "length", this.length);
    const codec = codecOf(encoding || undefined);
    if (typeof text !== "string")
      throw errors().codedError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return codec.write(text, this, offset, offset + (length ?? MAX_LENGTH));
  },

  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },

  subarray(start, end) {
    const first = clampIndex(start, this.length);
    const last = end === undefined ? this.length : clampIndex(end, this.length);
    return part(this, first, Math.max(first, last));
  },

  slice(start, end) {
    return this.subarray(start, end);
  },

  swap16() {
    return swap(this, 2);
  },

  swap32() {
    return swap(this, 4);
  },

  swap64() {
    return swap(this, 8);
  },
};
methods.toLocaleString = methods.toString;
methods[Symbol.for("nodejs.util.inspect.custom")] = methods.inspect;

// These are not documented, but packages call them.
for (const name of ["ascii", "base64", "base64url", "latin1", "hex", "ucs2", "utf8"]) {
  const codec = codecOf(name);
  methods[`${name}Slice`] = function (start = 0, end = this.length) {
    if (start < 0 || start > this.length || end > this.length) throw outOfBounds();
    return codec.decode(this, start, end);
  };
  methods[`${name}Write`] = function (text, offset = 0, length = MAX_LENGTH) {
    if (offset < 0 || offset > this.length) throw outOfBounds("offset");
    return codec.write(text, this, offset, offset + length);
  };
}

module.exports = { compareBytes, fromString, methods, settings, validateIndex };
