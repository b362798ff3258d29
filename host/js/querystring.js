// `node:querystring`
"use strict";

const DEFAULT_MAX_KEYS = 1000;

function escape(value) {
  try {
    return encodeURIComponent(value);
  } catch (error) {
    throw error instanceof URIError
      ? require("internal/errors").codedError(URIError, "ERR_INVALID_URI", "URI malformed")
      : error;
  }
}

function unescapeBuffer(text, decodesSpaces) {
  const { Buffer } = require("buffer");
  const bytes = Buffer.from(decodesSpaces ? text.replaceAll("+", " ") : text).toString("latin1");
  return Buffer.from(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    "latin1",
  );
}

/** What is not well formed stays as it is, or becomes U+FFFD. */
function unescape(text, decodesSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(text, decodesSpaces).toString();
  }
}

function textOf(value) {
  return ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? `${value}` : "";
}

function stringify(object, separator, equals, options) {
  if (typeof object !== "object" || object === null) return "";
  const encode = options?.encodeURIComponent ?? module.exports.escape;
  const pairsOf = ([key, values]) =>
    [values].flat().map((value) => encode(key) + (equals || "=") + encode(textOf(value)));
  return Object.entries(object)
    .flatMap(pairsOf)
    .join(separator || "&");
}

function parse(text, separator, equals, options) {
  const result = { __proto__: null };
  if (typeof text !== "string") return result;
  equals = `${equals || "="}`;
  const decodeWith = options?.decodeURIComponent ?? module.exports.unescape;
  const decode = (part) => {
    try {
      return decodeWith(part.replaceAll("+", "%20"));
    } catch {
      return unescape(part.replaceAll("+", " "));
    }
  };
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : DEFAULT_MAX_KEYS;
  for (const pair of text.split(`${separator || "&"}`, maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (pair === "") continue;
    const index = pair.indexOf(equals);
    const key = decode(index < 0 ? pair : pair.slice(0, index));
    const value = index < 0 ? "" : decode(pair.slice(index + equals.length));
    if (result[key] === undefined) result[key] = value;
    else if (Array.isArray(result[key])) result[key].push(value);
    else result[key] = [result[key], value];
  }
  return result;
}

module.exports = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
