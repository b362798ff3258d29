// `node:stream`
"use strict";

const { bufferOver, isUint8Array } = require("internal/buffer/bytes");
const { Stream } = require("internal/streams/base");
const Duplex = require("internal/streams/duplex");
const { addAbortSignal, destroy, finished } = require("internal/streams/finished");
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = require("internal/streams/lifecycle");
const { pipeline } = require("internal/streams/pipeline");
const Readable = require("internal/streams/readable");
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = require("internal/streams/status");
const { PassThrough, Transform } = require("internal/streams/transform");
const Writable = require("internal/streams/writable");
const promises = require("stream/promises");

for (const fn of [finished, pipeline]) {
  Object.defineProperty(fn, Symbol.for("nodejs.util.promisify.custom"), { value: promises[fn.name], enumerable: true });
}

module.exports = Object.assign(Stream, {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  duplexPair: (options) => require("internal/streams/compose").duplexPair(options),
  pipeline,
  addAbortSignal,
  finished,
  destroy,
  compose: (...streams) => require("internal/streams/compose").compose(...streams),
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  promises,
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: isUint8Array,
  _uint8ArrayToBuffer: bufferOver,
});
