// Tests for binary data, and the class that buffers are made by. None has a pool: each owns its memory.
"use strict";

/** Up to this length, a loop here is quicker than a call of native code. */
const SHORT = 48;
const MAX_LENGTH = 2 ** 31 - 1;

const getterOf = (prototype, key) => Object.getOwnPropertyDescriptor(prototype, key).get;
const typedArrayName = getterOf(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag);

/** Its prototype is `Buffer.prototype`. */
class RawBuffer extends Uint8Array {
  // oxlint-disable-next-line no-useless-constructor -- The default one spreads its arguments.
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}

/** These hold for the objects of other realms too. */
const isTypedArray = (value) => typedArrayName.call(value) !== undefined;
const isUint8Array = (value) => value instanceof Uint8Array || typedArrayName.call(value) === "Uint8Array";

function isAnyArrayBuffer(value) {
  return value instanceof ArrayBuffer || /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
}

/** A buffer that shares the memory of a view or an `ArrayBuffer`. */
function bufferOver(data) {
  return ArrayBuffer.isView(data) ? new RawBuffer(data.buffer, data.byteOffset, data.byteLength) : new RawBuffer(data);
}

function validateUint8Array(value, name) {
  if (!isUint8Array(value)) throw require("internal/errors").invalidArgType(name, ["Buffer", "Uint8Array"], value);
}

module.exports = {
  MAX_LENGTH,
  RawBuffer,
  SHORT,
  bufferOver,
  isAnyArrayBuffer,
  isTypedArray,
  isUint8Array,
  validateUint8Array,
};
