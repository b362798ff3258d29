"use strict";

const { nextTick } = require("native/scheduling");
const { Buffer } = require("buffer");
const { bufferOver } = require("internal/buffer/bytes");
const { unknownEncoding } = require("internal/buffer/encodings");
const { Stream, adoptMethods, defineMembers, inherit } = require("internal/streams/base");
const { invalidChunk, streamError } = require("internal/streams/errors");
const { begin, defineStateGetters, fail, lifecycleMembers } = require("internal/streams/lifecycle");
const WritableState = require("internal/streams/writable_state");

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  Stream.call(this, options);
  this._writableState = new WritableState(this, options);
  adoptMethods(this, options, ["write", "writev", "final"]);
  begin(this, options);
}
inherit(Writable, Stream);

/** Gives whether there is room for more, or the error if the stream takes no more. */
function write(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw streamError("ERR_STREAM_NULL_VALUES");
  if (!state.objectMode) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== "buffer" && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    if (typeof chunk !== "string") {
      if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
      if (!(chunk instanceof Buffer)) chunk = bufferOver(chunk);
      encoding = "buffer";
    } else if (state.decodeStrings) {
      chunk = Buffer.from(chunk, encoding);
      encoding = "buffer";
    }
  }
  if (!state.ending && !state.destroyed) return state.write(chunk, encoding, callback);

  const error = streamError(state.ending ? "ERR_STREAM_WRITE_AFTER_END" : "ERR_STREAM_DESTROYED", "write");
  if (callback !== undefined) nextTick(callback, error);
  fail(stream, error, true);
  return error;
}

const ifFunction = (value) => (typeof value === "function" ? value : undefined);

defineMembers(Writable.prototype, lifecycleMembers);
defineMembers(Writable.prototype, {
  pipe() {
    fail(this, streamError("ERR_STREAM_CANNOT_PIPE"));
  },

  write(chunk, encoding, callback) {
    if (typeof encoding === "function") return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding, ifFunction(callback)) === true;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    state.flush();
  },

  setDefaultEncoding(encoding) {
    if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_write()");
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  end(chunk, encoding, callback) {
    const hasChunk = chunk !== undefined && chunk !== null && typeof chunk !== "function";
    const outcome = hasChunk && write(this, chunk, ifFunction(encoding) ? undefined : encoding);
    const refusal = typeof outcome === "boolean" ? undefined : outcome;
    this._writableState.end(ifFunction(chunk) ?? ifFunction(encoding) ?? ifFunction(callback), refusal);
    return this;
  },

  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },

  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state) && state.needDrain && !state.destroyed && !state.ending;
  },

  get writableAborted() {
    const state = this._writableState;
    return state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished;
  },
});
defineStateGetters(Writable.prototype, "_writableState", {
  writableBuffer: "buffered",
  writableCorked: "corked",
  writableEnded: "ending",
  writableFinished: "finished",
  writableHighWaterMark: "highWaterMark",
  writableLength: "length",
  writableObjectMode: "objectMode",
});

// A duplex inherits from `Readable`, and counts as a `Writable` too.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WritableState;
  },
});

Object.assign(Writable, {
  WritableState,
  fromWeb: (stream, options) => require("internal/streams/web_adapters").writableFromWeb(stream, options),
  toWeb: (stream) => require("internal/streams/web_adapters").writableToWeb(stream),
});

module.exports = Writable;
