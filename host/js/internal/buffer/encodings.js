// The encodings of `Buffer`, by their names.
"use strict";

const native = require("native/buffer");

function base64Length(text) {
  let digits = text.length;
  if (text[digits - 1] === "=") digits--;
  if (digits > 1 && text[digits - 1] === "=") digits--;
  return (digits * 3) >>> 2;
}

/** `reading` and `writing` name the native functions for strings from bytes, and for bytes from strings. */
function codec(name, reading, writing, byteLength) {
  return {
    name,
    decode: native[`decode${reading}`],
    encode: native[`encode${writing}`],
    write: native[`write${writing}`],
    byteLength,
  };
}

const UTF8 = codec("utf8", "Utf8", "Utf8", native.utf8Length);
const UTF16 = codec("utf16le", "Utf16", "Utf16", (text) => text.length * 2);
const LATIN1 = codec("latin1", "Latin1", "Latin1", (text) => text.length);

const CODECS = new Map([
  ["utf8", UTF8],
  ["utf-8", UTF8],
  ["utf16le", UTF16],
  ["utf-16le", UTF16],
  ["ucs2", UTF16],
  ["ucs-2", UTF16],
  ["latin1", LATIN1],
  ["binary", LATIN1],
  ["ascii", codec("ascii", "Ascii", "Latin1", LATIN1.byteLength)],
  ["hex", codec("hex", "Hex", "Hex", (text) => text.length >>> 1)],
  ["base64", codec("base64", "Base64", "Base64", base64Length)],
  ["base64url", codec("base64url", "Base64Url", "Base64", base64Length)],
]);

function findCodec(encoding) {
  return CODECS.get(encoding) ?? CODECS.get(`${encoding}`.toLowerCase());
}

function unknownEncoding(encoding) {
  return require("internal/errors").codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
}

/** With no encoding, it is UTF-8. */
function codecOf(encoding) {
  if (encoding === undefined || encoding === "utf8") return UTF8;
  const found = findCodec(encoding);
  if (found === undefined) throw unknownEncoding(encoding);
  return found;
}

module.exports = { UTF8, UTF16, codecOf, findCodec, unknownEncoding };
