// Random values from the system. None is kept for later, since a sealed engine would give it to every request.
"use strict";

const { fillRandomly } = require("native/crypto");
const { nextTick } = require("native/scheduling");
const { Buffer } = require("buffer");
const { bufferOver, isAnyArrayBuffer } = require("internal/buffer/bytes");
const { validateFunction, validateInteger } = require("internal/validators");

const errors = () => require("internal/errors");

const MAX_SIZE = 2 ** 31 - 1;
/** `randomInt` draws six bytes. */
const DRAW_COUNT = 2 ** 48;

/** Gives `value`, or passes it to `callback` later if there is one. */
function answer(value, callback) {
  if (callback === undefined) return value;
  validateFunction(callback, "callback");
  return nextTick(callback, null, value);
}

function randomBytes(size, callback) {
  validateInteger(typeof size === "number" ? Math.trunc(size) : size, "size", 0, MAX_SIZE);
  const bytes = Buffer.alloc(size);
  fillRandomly(bytes);
  return answer(bytes, callback);
}

/** `offset` and `size` count elements. */
function randomFillSync(data, offset = 0, size = undefined) {
  if (!ArrayBuffer.isView(data) && !isAnyArrayBuffer(data)) {
    throw errors().invalidArgType("buf", ["ArrayBuffer", "ArrayBufferView"], data);
  }
  const unit = data.BYTES_PER_ELEMENT ?? 1;
  const length = data.byteLength / unit;
  validateInteger(offset, "offset", 0, length);
  size ??= length - offset;
  validateInteger(size, "size", 0, MAX_SIZE);
  if (offset + size > length) throw errors().outOfRange("size + offset", `<= ${length}`, offset + size);
  fillRandomly(bufferOver(data).subarray(offset * unit, (offset + size) * unit));
  return data;
}

function randomFill(data, ...rest) {
  const callback = rest.pop();
  validateFunction(callback, "callback");
  answer(randomFillSync(data, ...rest), callback);
}

function randomInt(min, max, callback) {
  if (max === undefined || typeof max === "function") [min, max, callback] = [0, min, max];
  if (!Number.isSafeInteger(min)) throw errors().invalidArgType("min", "a safe integer", min);
  if (!Number.isSafeInteger(max)) throw errors().invalidArgType("max", "a safe integer", max);
  if (max <= min) throw errors().outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= DRAW_COUNT) throw errors().outOfRange("max - min", `<= ${DRAW_COUNT - 1}`, range);
  // Draws past the last whole multiple of the range would favour the low results.
  for (;;) {
    const draw = randomBytes(6).readUIntBE(0, 6);
    if (draw < DRAW_COUNT - (DRAW_COUNT % range)) return answer(min + (draw % range), callback);
  }
}

/** RFC 9562 */
function formatUuid(bytes, version) {
  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = bytes.toString("hex");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

function randomUUID() {
  return formatUuid(randomBytes(16), 4);
}

function randomUUIDv7() {
  const bytes = randomBytes(16);
  bytes.writeUIntBE(Date.now(), 0, 6);
  return formatUuid(bytes, 7);
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 };
