// `node:buffer`
"use strict";

const native = require("native/buffer");
const {
  MAX_LENGTH,
  RawBuffer,
  SHORT,
  bufferOver,
  isAnyArrayBuffer,
  isTypedArray,
  isUint8Array,
  validateUint8Array,
} = require("internal/buffer/bytes");
const { UTF8, codecOf, findCodec } = require("internal/buffer/encodings");
const { compareBytes, fromString, methods, settings, validateIndex } = require("internal/buffer/methods");
const { defineNumberMethods, outOfBounds } = require("internal/buffer/numbers");

const errors = () => require("internal/errors");
const validators = () => require("internal/validators");

const MAX_STRING_LENGTH = 2 ** 29 - 24;

function Buffer(value, encodingOrOffset, length) {
  if (typeof value !== "number") return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === "string") throw errors().invalidArgType("string", "string", value);
  return allocUnsafe(value);
}

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: RawBuffer, configurable: true });
Buffer.prototype = RawBuffer.prototype;
Buffer.prototype.constructor = Buffer;
defineNumberMethods(Buffer.prototype);
Object.assign(Buffer.prototype, methods);
for (const [alias, name] of Object.entries({ parent: "buffer", offset: "byteOffset" })) {
  Object.defineProperty(Buffer.prototype, alias, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[name] : undefined;
    },
  });
}

function fromArrayBuffer(memory, offset, length) {
  offset = +offset || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw outOfBounds("offset");
  if (length === undefined) return new RawBuffer(memory, offset);
  if (length > room) throw outOfBounds("length");
  return new RawBuffer(memory, offset, length > 0 ? +length : 0);
}

function fromArrayLike(items) {
  const buffer = new RawBuffer(typeof items.length === "number" && items.length > 0 ? items.length : 0);
  if (buffer.length > 0) buffer.set(items);
  return buffer;
}

function from(value, encodingOrOffset, length) {
  if (typeof value === "string") {
    const isNamed = typeof encodingOrOffset === "string" && encodingOrOffset !== "";
    return fromString(value, isNamed ? codecOf(encodingOrOffset) : UTF8);
  }
  if (typeof value === "object" && value !== null) {
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return fromArrayLike(value);
    if (isAnyArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (inner !== value && inner !== null && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined) return fromArrayLike(value);
    if (value.type === "Buffer" && Array.isArray(value.data)) return fromArrayLike(value.data);
    const primitive = value[Symbol.toPrimitive]?.("string");
    if (typeof primitive === "string") return from(primitive, encodingOrOffset);
  }
  const expected = ["string", "Buffer", "ArrayBuffer", "Array", "an Array-like Object"];
  throw errors().invalidArgType("first argument", expected, value);
}

function allocUnsafe(size) {
  if (typeof size !== "number" || !(size >= 0 && size <= MAX_LENGTH)) {
    validators().validateNumber(size, "size");
    throw errors().outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
  }
  return new RawBuffer(size);
}

function isShortAscii(text) {
  if (text.length > SHORT) return false;
  for (let i = 0; i < text.length; i++) {
    if (text.charCodeAt(i) >= 0x80) return false;
  }
  return true;
}

Object.assign(Buffer, {
  poolSize: 65536,
  from,

  copyBytesFrom(view, offset = 0, length = view?.length) {
    if (!isTypedArray(view)) throw errors().invalidArgType("view", "TypedArray", view);
    validateIndex(offset, "offset");
    validateIndex(length, "length");
    return fromArrayLike(bufferOver(view.subarray(offset, offset + length)));
  },

  of: (...bytes) => fromArrayLike(bytes),

  alloc(size, fill, encoding) {
    const buffer = allocUnsafe(size);
    return fill === undefined || size === 0 ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
  },

  allocUnsafe,
  allocUnsafeSlow: allocUnsafe,
  isBuffer: (value) => value instanceof RawBuffer,

  compare(first, second) {
    validateUint8Array(first, "buf1");
    validateUint8Array(second, "buf2");
    return compareBytes(first, second);
  },

  isEncoding: (encoding) => typeof encoding === "string" && findCodec(encoding) !== undefined,

  concat(list, length) {
    if (!Array.isArray(list)) validators().validateArray(list, "list");
    if (list.length === 0) return new RawBuffer(0);
    if (length !== undefined) validateIndex(length, "length");
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      if (!isUint8Array(list[i])) validateUint8Array(list[i], `list[${i}]`);
      total += list[i].length;
    }
    const buffer = allocUnsafe(length ?? total);
    for (let i = 0, offset = 0; i < list.length && offset < buffer.length; offset += list[i++].length) {
      const room = buffer.length - offset;
      buffer.set(list[i].length > room ? list[i].subarray(0, room) : list[i], offset);
    }
    return buffer;
  },

  byteLength(value, encoding) {
    if (typeof value === "string") {
      const codec = encoding ? (findCodec(encoding) ?? UTF8) : UTF8;
      return codec === UTF8 && isShortAscii(value) ? value.length : codec.byteLength(value);
    }
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw errors().invalidArgType("string", ["string", "Buffer", "ArrayBuffer"], value);
  },
});

function checkedInput(input) {
  if (isTypedArray(input) || isAnyArrayBuffer(input)) return input;
  throw errors().invalidArgType("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
}

/** What each encoding that `transcode` takes cannot hold. It becomes a question mark. */
const BEYOND = { ascii: /[\x80-\u{10ffff}]/gu, latin1: /[\u0100-\u{10ffff}]/gu, utf8: null, utf16le: null };

function transcode(source, fromEncoding, toEncoding) {
  validateUint8Array(source, "source");
  const [reader, writer] = [fromEncoding, toEncoding].map((encoding) => findCodec(encoding ?? "utf8"));
  if (BEYOND[reader?.name] === undefined || BEYOND[writer?.name] === undefined) {
    const message = "Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]";
    throw errors().codedError(Error, "U_ILLEGAL_ARGUMENT_ERROR", message);
  }
  const text = reader.decode(source, 0, source.length);
  return fromString(BEYOND[writer.name] ? text.replace(BEYOND[writer.name], "?") : text, writer);
}

module.exports = {
  Buffer,
  transcode,
  isUtf8: (input) => native.isUtf8(checkedInput(input)),
  isAscii: (input) => native.isAscii(checkedInput(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    validators().validateNumber(count, "INSPECT_MAX_BYTES");
    if (!(count >= 0)) throw errors().outOfRange("INSPECT_MAX_BYTES", ">= 0", count);
    settings.inspectMaxBytes = count;
  },
  get Blob() {
    return require("internal/blob").Blob;
  },
  get File() {
    return require("internal/blob").File;
  },
  ...require("internal/util/lacking")("buffer", "resolveObjectURL"),
};
