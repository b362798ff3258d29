// `node:zlib`
"use strict";

const native = require("native/zlib");
const { setTimer } = require("native/scheduling");
const { Buffer } = require("buffer");
const { bufferOver, isAnyArrayBuffer } = require("internal/buffer/bytes");
const { invalidArgType } = require("internal/errors");
const { inherit } = require("internal/streams/base");
const lacking = require("internal/util/lacking");
const { validateFunction, validateInteger } = require("internal/validators");
const { codes, constants } = require("internal/zlib/constants");
const { FORMATS } = require("internal/zlib/formats");
const { ZlibBase, params } = require("internal/zlib/stream");

const ABSENT = `
  ZipBuffer ZipEntry ZipFile ZstdCompress ZstdDecompress createZipArchive createZipArchiveSync createZstdCompress
  createZstdDecompress getMaxZipContentSize setMaxZipContentSize zipFiles zstdCompress zstdCompressSync zstdDecompress
  zstdDecompressSync`;

const named = (name, fn) => Object.defineProperty(fn, "name", { value: name });

function bytesOf(data, name) {
  if (typeof data === "string") return Buffer.from(data);
  if (ArrayBuffer.isView(data) || isAnyArrayBuffer(data)) return bufferOver(data);
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], data);
}

/** Checks the arguments, and gives the function that does the work. */
function prepare(Type, data, options) {
  const bytes = bytesOf(data, "buffer");
  const engine = new Type(options);
  return () => {
    const buffer = engine._processChunk(bytes, engine._finishFlushFlag);
    return options?.info ? { buffer, engine } : buffer;
  };
}

function convertLater(Type, data, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  validateFunction(callback, "callback");
  const work = prepare(Type, data, options);
  setTimer(0, () => {
    let result;
    try {
      result = work();
    } catch (error) {
      callback(error);
      return;
    }
    callback(null, result);
  });
}

exports.crc32 = function crc32(data, value = 0) {
  const bytes = bytesOf(data, "data");
  validateInteger(value, "value", 0, 2 ** 32 - 1);
  return native.crc32(bytes, value);
};

for (const [name, format] of Object.entries(FORMATS)) {
  // It is no class, since packages call it on objects of their own.
  const Type = function (options) {
    if (!(this instanceof Type)) return new Type(options);
    ZlibBase.call(this, format, options);
  };
  inherit(Type, ZlibBase);
  if (!name.startsWith("Brotli")) Type.prototype.params = params;
  const verb = name[0].toLowerCase() + name.slice(1);
  const functions = {
    [name]: Type,
    [`create${name}`]: (options) => new Type(options),
    [verb]: (data, options, callback) => convertLater(Type, data, options, callback),
    [`${verb}Sync`]: (data, options) => prepare(Type, data, options)(),
  };
  for (const [key, fn] of Object.entries(functions)) exports[key] = named(key, fn);
}

Object.assign(exports, { constants, codes }, lacking("zlib", ABSENT));

// Old packages look for zlib's constants on the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith("BROTLI")) Object.defineProperty(exports, name, { value });
}
