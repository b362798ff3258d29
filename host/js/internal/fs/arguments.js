// Reads the arguments that many functions of `fs` share.
"use strict";

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = require("internal/fs/constants");
const { validateAbortSignal, validateInteger } = require("internal/validators");

const errors = () => require("internal/errors");

let loadedBuffer;
/** Many programs only ever read and write text. */
const bufferClass = () => (loadedBuffer ??= require("buffer").Buffer);

const isUtf8 = (encoding) => encoding === "utf8" || encoding === "utf-8";

/** A string or bytes. */
function pathOf(path, name = "path") {
  if (path?.href !== undefined && path.protocol !== undefined) path = require("url").fileURLToPath(path);
  if (typeof path !== "string" && !(path instanceof Uint8Array)) {
    throw errors().invalidArgType(name, ["string", "Buffer", "URL"], path);
  }
  if (path.includes(typeof path === "string" ? "\0" : 0)) {
    throw errors().invalidArgValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }
  return path;
}

function pathText(path, name) {
  path = pathOf(path, name);
  return typeof path === "string" ? path : bufferClass().from(path).toString();
}

function modeOf(mode, name = "mode") {
  if (typeof mode === "string") {
    if (!/^[0-7]+$/.test(mode)) {
      throw errors().invalidArgValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
    }
    mode = parseInt(mode, 8);
  }
  validateInteger(mode, name, 0, 2 ** 32 - 1);
  return mode;
}

function flagsOf(flags) {
  if (typeof flags === "number") {
    validateInteger(flags, "flags", 0, 2 ** 31 - 1);
    return flags;
  }
  if (typeof flags !== "string" || !/^(r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(flags)) {
    throw errors().invalidArgValue("flags", flags);
  }
  let bits = flags.includes("r") ? O_RDONLY : O_WRONLY;
  if (flags.includes("+")) bits = O_RDWR;
  if (flags.includes("w")) bits |= O_CREAT | O_TRUNC;
  if (flags.includes("a")) bits |= O_CREAT | O_APPEND;
  if (flags.includes("x")) bits |= O_EXCL;
  if (flags.includes("s")) bits |= O_SYNC;
  return bits;
}

/** The arguments of the system's `open`. */
const openingOf = (path, flags, mode) => [pathOf(path), flagsOf(flags ?? "r"), modeOf(mode ?? 0o666)];

/** A string stands for the encoding. This throws if the signal has been aborted. */
function optionsOf(options) {
  if (options === undefined || options === null || typeof options === "function") return {};
  if (typeof options === "string") options = { encoding: options };
  else if (typeof options !== "object") throw errors().invalidArgType("options", ["string", "Object"], options);
  const { encoding, signal } = options;
  if (encoding && !isUtf8(encoding) && encoding !== "buffer" && !bufferClass().isEncoding(encoding)) {
    throw errors().invalidArgValue("encoding", encoding, "is invalid encoding");
  }
  validateAbortSignal(signal, "options.signal");
  if (signal?.aborted) throw new (errors().AbortError)(undefined, { cause: signal.reason });
  return options;
}

const decodeContents = (bytes, encoding) => (encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes);

/** The system gives each name with one character for each byte. */
function decodeName(name, encoding) {
  if ((!encoding || isUtf8(encoding)) && !/[\x80-\xff]/.test(name)) return name;
  const bytes = bufferClass().from(name, "latin1");
  return encoding === "buffer" ? bytes : bytes.toString(encoding || "utf8");
}

function secondsOf(time, name) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === "string" && !Number.isNaN(Number(time))) return Number(time);
  if (!Number.isFinite(time)) throw errors().invalidArgType(name, ["Date", "Time in seconds"], time);
  return time < 0 ? Date.now() / 1000 : time;
}

/** A view, or a string that is to be written as UTF-8. */
function dataOf(data, encoding, name = "data") {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== "string")
    throw errors().invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView"], data);
  return !encoding || isUtf8(encoding) ? data : bufferClass().from(data, encoding);
}

function validateOwner(uid, gid) {
  validateInteger(uid, "uid", -1, 2 ** 32 - 1);
  validateInteger(gid, "gid", -1, 2 ** 32 - 1);
}

module.exports = {
  bufferClass,
  dataOf,
  decodeContents,
  decodeName,
  flagsOf,
  isUtf8,
  modeOf,
  openingOf,
  optionsOf,
  pathOf,
  pathText,
  secondsOf,
  validateOwner,
};
