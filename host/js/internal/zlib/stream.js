// What the classes of `zlib` share. Packages use the fields and methods that start with an underscore.
"use strict";

const { nextTick, setTimer } = require("native/scheduling");
const { Buffer } = require("buffer");
const { MAX_LENGTH } = require("internal/buffer/bytes");
const { codedError, unsupported } = require("internal/errors");
const { defineMembers, inherit } = require("internal/streams/base");
const { finished } = require("internal/streams/finished");
const { Transform } = require("internal/streams/transform");
const { constants } = require("internal/zlib/constants");
const { numberOption } = require("internal/zlib/formats");
const Handle = require("internal/zlib/handle");

const FORMAT = Symbol("format");
/** The rest of a write that waits for its output to be read. */
const RESUME = Symbol("resume");
/** The engine cannot see a codec's memory, so a buffer of about that size stands in for it under the heap's limit. */
const BALLAST = Symbol("ballast");
/** On an empty chunk, the kind of flush that it asks for. */
const FLUSH = Symbol("flush");
const REJECTS_GARBAGE = Symbol("rejectsGarbage");
const NO_BYTES = Buffer.alloc(0);

function ZlibBase(format, options) {
  options ??= {};
  this._chunkSize = numberOption(options, "chunkSize", constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK);
  this._defaultFlushFlag = numberOption(options, "flush", 0, format.lastFlush, 0);
  this._finishFlushFlag = numberOption(options, "finishFlush", 0, format.lastFlush, format.finish);
  this._maxOutputLength = numberOption(options, "maxOutputLength", 1, Number.MAX_SAFE_INTEGER, MAX_LENGTH);
  this._level = options.level ?? constants.Z_DEFAULT_LEVEL;
  this._strategy = options.strategy ?? constants.Z_DEFAULT_STRATEGY;
  this._handle = new Handle(format, options);
  this._writeState = this._handle.writeState;
  this._outBuffer = Buffer.allocUnsafe(this._chunkSize);
  this._outOffset = 0;
  this.bytesWritten = 0;
  this[FORMAT] = format;
  this[RESUME] = null;
  this[REJECTS_GARBAGE] = Boolean(options.rejectGarbageAfterEnd);
  Transform.call(this, { ...options, encoding: null, objectMode: false, writableObjectMode: false });
}
inherit(ZlibBase, Transform);

function handleOf(stream) {
  if (!stream._handle) throw codedError(Error, "ERR_INTERNAL_ASSERTION", "zlib binding closed");
  return stream._handle;
}

/** Yields the output for `input`. It returns whether there was input after the end of the compressed data. */
function* convert(stream, input, flush) {
  let unread = input.length;
  for (let room = 0; room === 0;) {
    const { _outBuffer: output, _outOffset: start } = stream;
    handleOf(stream).writeSync(flush, input, input.length - unread, unread, output, start, output.length - start);
    stream.bytesWritten += unread - stream._writeState[1];
    [room, unread] = stream._writeState;
    const end = output.length - room;
    stream._outOffset = room === 0 ? 0 : end;
    if (room === 0) stream._outBuffer = Buffer.allocUnsafe(stream._chunkSize);
    if (end > start) yield output.subarray(start, end);
  }
  if (unread > 0 && stream[REJECTS_GARBAGE]) {
    const message = "Trailing junk found after the end of the compressed stream";
    throw codedError(TypeError, "ERR_TRAILING_JUNK_AFTER_STREAM_END", message);
  }
  return unread > 0;
}

function convertAtOnce(stream, input, flush) {
  const parts = [];
  let length = 0;
  for (const part of convert(stream, input, flush)) {
    length += part.length;
    if (length > stream._maxOutputLength) {
      const message = `Cannot create a Buffer larger than ${stream._maxOutputLength} bytes`;
      throw codedError(RangeError, "ERR_BUFFER_TOO_LARGE", message);
    }
    parts.push(part);
  }
  return Buffer.concat(parts, length);
}

/** Pushes the output for `input`, from the loop's next turn on, no quicker than it is read. */
function convertGradually(stream, input, flush, callback) {
  const parts = convert(stream, input, flush);
  const proceed = () => {
    while (!stream.destroyed) {
      let step;
      try {
        step = parts.next();
      } catch (error) {
        stream.destroy(error);
        break;
      }
      if (step.done) {
        if (step.value) stream.push(null);
        break;
      }
      if (!stream.push(step.value) && !stream.destroyed) {
        stream[RESUME] = proceed;
        return;
      }
    }
    callback();
  };
  stream[BALLAST] ??= new ArrayBuffer(stream[FORMAT].footprint);
  setTimer(0, proceed);
}

function resume(stream) {
  if (stream[RESUME] !== null) setTimer(0, stream[RESUME]);
  stream[RESUME] = null;
}

defineMembers(ZlibBase.prototype, {
  get _closed() {
    return !this._handle;
  },

  _transform(chunk, _encoding, callback) {
    convertGradually(this, chunk, chunk[FLUSH] ?? this._defaultFlushFlag, callback);
  },

  _flush(callback) {
    convertGradually(this, NO_BYTES, this._finishFlushFlag, callback);
  },

  _read(size) {
    resume(this);
    Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    this._handle?.close();
    this._handle = null;
    this[BALLAST] = undefined;
    resume(this);
    callback(error);
  },

  /** Without a callback it gives the output, and closes the handle. */
  _processChunk(chunk, flush, callback) {
    if (typeof callback === "function") return convertGradually(this, chunk, flush, callback);
    try {
      return convertAtOnce(this, chunk, flush);
    } finally {
      this._handle?.close();
      this._handle = null;
    }
  },

  flush(kind, callback) {
    if (typeof kind === "function") [kind, callback] = [undefined, kind];
    const { fullFlush, lastFlush } = this[FORMAT];
    const request = Object.assign(Buffer.alloc(0), {
      [FLUSH]: numberOption({ kind }, "kind", 0, lastFlush, fullFlush),
    });
    if (!this.writableEnded) this.write(request, callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once("end", callback);
  },

  reset() {
    handleOf(this).reset();
  },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});

/** Brotli's classes lack this method. */
function params(level, strategy, callback) {
  level = numberOption({ level }, "level", -1, 9, this._level);
  strategy = numberOption({ strategy }, "strategy", 0, 4, this._strategy);
  if (level === this._level && strategy === this._strategy) {
    if (callback) nextTick(callback);
    return;
  }
  if (strategy !== constants.Z_DEFAULT_STRATEGY) throw unsupported("a change of 'params' with a 'strategy'");
  this.flush(constants.Z_SYNC_FLUSH, () => {
    if (this.destroyed) return;
    handleOf(this).setLevel(level);
    this._level = level;
    this._strategy = strategy;
    callback?.();
  });
}

module.exports = { ZlibBase, params };
