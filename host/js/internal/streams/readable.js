"use strict";

const { nextTick } = require("native/scheduling");
const { Stream, adoptMethods, defineMembers, inherit } = require("internal/streams/base");
const { streamError } = require("internal/streams/errors");
const { begin, defineStateGetters, lifecycleMembers } = require("internal/streams/lifecycle");
const ReadableState = require("internal/streams/readable_state");

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  Stream.call(this, options);
  this._readableState = new ReadableState(this, options);
  adoptMethods(this, options, ["read"]);
  begin(this, options);
}
inherit(Readable, Stream);

/** A listener of `readable` stops the flow. */
function startListening(stream, state) {
  if (state.endEmitted || state.readableListening) return;
  state.readableListening = true;
  state.needReadable = true;
  state.emittedReadable = false;
  state.flowing = false;
  if (state.length > 0) state.announceSoon();
  else if (!state.reading) nextTick(() => stream.read(0));
}

/** This runs a tick after a listener of `readable` is removed, so that `once` can be renewed without a flow between. */
function reviewListeners(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (stream.listenerCount("data") > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

defineMembers(Readable.prototype, lifecycleMembers);
defineMembers(Readable.prototype, {
  push(chunk, encoding) {
    return this._readableState.push(chunk, encoding);
  },

  unshift(chunk, encoding) {
    return this._readableState.unshift(chunk, encoding);
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  setEncoding(encoding) {
    this._readableState.setEncoding(encoding);
    return this;
  },

  read(size) {
    if (size === undefined) return this._readableState.read(NaN);
    return this._readableState.read(Number.isInteger(size) ? size : Number.parseInt(size, 10));
  },

  _read() {
    throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_read()");
  },

  pipe(destination, options) {
    return require("internal/streams/pipe").pipe(this, destination, options);
  },

  unpipe(destination) {
    return require("internal/streams/pipe").unpipe(this, destination);
  },

  on(type, listener) {
    Stream.prototype.on.call(this, type, listener);
    const state = this._readableState;
    if (type === "data") {
      state.readableListening = this.listenerCount("readable") > 0;
      if (state.flowing !== false) this.resume();
    } else if (type === "readable") {
      startListening(this, state);
    }
    return this;
  },

  removeListener(type, listener) {
    Stream.prototype.removeListener.call(this, type, listener);
    if (type === "readable") nextTick(reviewListeners, this);
    return this;
  },

  removeAllListeners(...types) {
    Stream.prototype.removeAllListeners.apply(this, types);
    if (types[0] === "readable" || types[0] === undefined) nextTick(reviewListeners, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      state.resumeSoon();
    }
    state.paused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    state.paused = true;
    return this;
  },

  /** Takes its data from a stream that only emits events. */
  wrap(source) {
    let isPaused = false;
    source.on("data", (chunk) => {
      if (this.push(chunk) || !source.pause) return;
      isPaused = true;
      source.pause();
    });
    source.on("end", () => this.push(null));
    source.on("error", (error) => this.destroy(error));
    source.on("close", () => this.destroy());
    this._read = () => {
      if (!isPaused) return;
      isPaused = false;
      source.resume();
    };
    for (const key of Object.keys(source)) {
      if (this[key] === undefined && typeof source[key] === "function") this[key] = source[key].bind(source);
    }
    return this;
  },

  iterator(options = {}) {
    require("internal/validators").validateObject(options, "options");
    return require("internal/streams/iteration").iterate(this, options.destroyOnReturn !== false);
  },

  [Symbol.asyncIterator]() {
    return require("internal/streams/iteration").iterate(this, true);
  },

  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },

  get readableAborted() {
    const state = this._readableState;
    return state.readable !== false && Boolean(state.destroyed || state.errored) && !state.endEmitted;
  },

  get readableFlowing() {
    return this._readableState.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },
});
defineStateGetters(Readable.prototype, "_readableState", {
  readableBuffer: "buffer",
  readableDidRead: "dataEmitted",
  readableEncoding: "encoding",
  readableEnded: "endEmitted",
  readableHighWaterMark: "highWaterMark",
  readableLength: "length",
  readableObjectMode: "objectMode",
});
Readable.prototype.addListener = Readable.prototype.on;
Readable.prototype.off = Readable.prototype.removeListener;

for (const name of "compose drop every filter find flatMap forEach map reduce some take toArray".split(" ")) {
  Readable.prototype[name] = function (...args) {
    return require("internal/streams/operators")[name](this, ...args);
  };
}

Object.assign(Readable, {
  ReadableState,
  from: (iterable, options) => require("internal/streams/iteration").from(Readable, iterable, options),
  fromWeb: (stream, options) => require("internal/streams/web_adapters").readableFromWeb(stream, options),
  toWeb: (stream, options) => require("internal/streams/web_adapters").readableToWeb(stream, options),
  wrap(source, options) {
    const destroy = (error, callback) => {
      source.destroy?.(error);
      callback(error);
    };
    const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
    return new Readable({ objectMode, ...options, destroy }).wrap(source);
  },
});

module.exports = Readable;
