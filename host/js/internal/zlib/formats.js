// The formats of `zlib`. `prepare` checks the options, and gives the function that starts a native codec.
"use strict";

const native = require("native/zlib");
const { Buffer } = require("buffer");
const { bufferOver, isAnyArrayBuffer } = require("internal/buffer/bytes");
const { codedError, invalidArgType, outOfRange, unsupported } = require("internal/errors");
const { validateNumber } = require("internal/validators");
const { brotliCodeOf, codes, constants } = require("internal/zlib/constants");

const KIB = 1024;
const GZIP_MAGIC = 0x1f;

/** A missing option, or NaN, is `fallback`. */
function numberOption(options, key, least, most, fallback) {
  const value = options[key];
  if (value === undefined || Number.isNaN(value)) return fallback;
  const name = `options.${key}`;
  validateNumber(value, name);
  if (!Number.isFinite(value)) throw outOfRange(name, "a finite number", value);
  if (value >= least && value <= most) return Math.trunc(value);
  throw outOfRange(name, most === Infinity ? `>= ${least}` : `>= ${least} and <= ${most}`, value);
}

function dictionaryOf({ dictionary }) {
  if (dictionary === undefined) return undefined;
  if (ArrayBuffer.isView(dictionary) || isAnyArrayBuffer(dictionary)) return Buffer.from(bufferOver(dictionary));
  throw invalidArgType("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], dictionary);
}

/** zlib tells the containers apart by what is done to `windowBits`. */
const WINDOW_CODES = {
  raw: (bits) => -bits,
  zlib: (bits) => bits,
  gzip: (bits) => bits + 16,
  either: (bits) => bits + 32,
};

const ZLIB = {
  fullFlush: constants.Z_FULL_FLUSH,
  finish: constants.Z_FINISH,
  lastFlush: constants.Z_BLOCK,
  codeOf: (errno) => codes[errno],
};

function deflating(container) {
  function prepare(options) {
    const bits = numberOption(options, "windowBits", container === "gzip" ? 9 : 8, 15, 15);
    const level = numberOption(options, "level", -1, 9, -1);
    const memLevel = numberOption(options, "memLevel", 1, 9, 8);
    const strategy = numberOption(options, "strategy", 0, 4, 0);
    const dictionary = dictionaryOf(options);
    if (dictionary && container === "gzip")
      throw unsupported("the option 'dictionary' for gzip, which has no use for one");
    // zlib widens the smallest window too.
    return () => native.deflater(WINDOW_CODES[container](Math.max(bits, 9)), dictionary, level, memLevel, strategy);
  }
  return { ...ZLIB, prepare, footprint: 320 * KIB };
}

function inflating(container) {
  function prepare(options) {
    const usesHeader = container !== "raw" && !options.windowBits;
    const bits = usesHeader ? 15 : numberOption(options, "windowBits", 8, 15, 15);
    const dictionary = dictionaryOf(options);
    return () => native.inflater(WINDOW_CODES[container](bits), dictionary);
  }
  const hasMembers = (firstByte) => container !== "raw" && firstByte === GZIP_MAGIC;
  return { ...ZLIB, prepare, footprint: 48 * KIB, hasMembers };
}

/** The values of `options.params`, by their keys. Only those below `knownCount` may be other than 0. */
function brotliParameters(options, knownCount) {
  if (options.dictionary !== undefined) throw unsupported("the option 'dictionary' for Brotli");
  const values = [];
  for (const [key, value] of Object.entries(options.params ?? {})) {
    if (!/^[0-8]$/.test(key)) {
      throw codedError(RangeError, "ERR_BROTLI_INVALID_PARAM", `${key} is not a valid Brotli parameter`);
    }
    if (typeof value !== "boolean") validateNumber(value, "options.params[key]");
    if (key < knownCount) values[key] = value >>> 0;
    else if (value) throw unsupported(`the Brotli parameter ${key}`);
  }
  return values;
}

const BROTLI = {
  fullFlush: constants.BROTLI_OPERATION_FLUSH,
  finish: constants.BROTLI_OPERATION_FINISH,
  lastFlush: constants.BROTLI_OPERATION_FINISH,
  footprint: 4096 * KIB,
};

const brotliEncoding = {
  ...BROTLI,
  codeOf: () => "ERR_BROTLI_COMPRESSION_FAILED",
  prepare(options) {
    const values = brotliParameters(options, constants.BROTLI_PARAM_LARGE_WINDOW);
    return () => native.brotliEncoder(...values);
  },
};

const brotliDecoding = {
  ...BROTLI,
  codeOf: brotliCodeOf,
  prepare(options) {
    brotliParameters(options, 0);
    return native.brotliDecoder;
  },
};

const FORMATS = {
  Deflate: deflating("zlib"),
  Inflate: inflating("zlib"),
  Gzip: deflating("gzip"),
  Gunzip: inflating("gzip"),
  DeflateRaw: deflating("raw"),
  InflateRaw: inflating("raw"),
  Unzip: inflating("either"),
  BrotliCompress: brotliEncoding,
  BrotliDecompress: brotliDecoding,
};

module.exports = { FORMATS, numberOption };
