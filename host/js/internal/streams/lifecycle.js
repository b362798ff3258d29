// What readable and writable streams share: their options, and their way from `_construct` to `close`.
// A duplex has a state for each side, and what happens here happens to both.
"use strict";

const { nextTick } = require("native/scheduling");
const { adoptMethods } = require("internal/streams/base");
const { abortError, streamError } = require("internal/streams/errors");

const defaultHighWaterMarks = { bytes: 65536, objects: 16 };

function getDefaultHighWaterMark(objectMode) {
  return defaultHighWaterMarks[objectMode ? "objects" : "bytes"];
}

function setDefaultHighWaterMark(objectMode, value) {
  require("internal/validators").validateInteger(value, "value", 0);
  defaultHighWaterMarks[objectMode ? "objects" : "bytes"] = value;
}

function highWaterMarkOf(options, side, objectMode) {
  const name = side && (options?.highWaterMark ?? null) === null ? `${side}HighWaterMark` : "highWaterMark";
  const mark = options?.[name] ?? getDefaultHighWaterMark(objectMode);
  if (Number.isInteger(mark) && mark >= 0) return mark;
  throw require("internal/errors").invalidArgValue(`options.${name}`, mark);
}

/** The fields have the names that packages read in `_readableState` and `_writableState`. */
class SideState {
  #stream;

  /** `side` is given for a duplex, whose options may be for one side: "readable" or "writable". */
  constructor(stream, options, side) {
    this.#stream = stream;
    this.objectMode = Boolean(options?.objectMode || (side && options?.[`${side}ObjectMode`]));
    this.highWaterMark = highWaterMarkOf(options, side, this.objectMode);
    this.defaultEncoding = options?.defaultEncoding ?? "utf8";
    if (this.defaultEncoding !== "utf8") require("internal/buffer/encodings").codecOf(this.defaultEncoding);
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    /** How much is buffered, in bytes, code units or objects. */
    this.length = 0;
    /** Whether `_read` or `_write` is on the stack, so that events must wait. */
    this.sync = true;
    this.constructed = true;
    this.destroyed = false;
    this.errored = null;
    this.errorEmitted = false;
    this.closed = false;
    this.closeEmitted = false;
    /** The rest of a `destroy` that came during `_construct`. */
    this.deferredDestroy = null;
  }

  get stream() {
    return this.#stream;
  }
}

const sidesOf = (stream) => [stream._writableState, stream._readableState].filter(Boolean);
const isSet = (stream, flag) => Boolean(stream._writableState?.[flag] || stream._readableState?.[flag]);

function setOnSides(stream, flag, value) {
  for (const state of sidesOf(stream)) state[flag] = value;
}

/** The first error is the one that is kept. */
function recordError(stream, error) {
  if (!error) return;
  for (const state of sidesOf(stream)) state.errored ||= error;
}

function emitError(stream, error) {
  if (isSet(stream, "errorEmitted")) return;
  setOnSides(stream, "errorEmitted", true);
  stream.emit("error", error);
}

function announceClose(stream, error) {
  if (error) emitError(stream, error);
  setOnSides(stream, "closeEmitted", true);
  if (isSet(stream, "emitClose")) stream.emit("close");
}

function release(stream, reason, callback) {
  let isReleased = false;
  const released = (error) => {
    if (isReleased) return;
    isReleased = true;
    recordError(stream, error);
    setOnSides(stream, "closed", true);
    callback?.(error);
    nextTick(announceClose, stream, error);
  };
  try {
    stream._destroy(reason || null, released);
  } catch (error) {
    released(error);
  }
}

function destroy(error, callback) {
  if (typeof callback !== "function") callback = undefined;
  if (isSet(this, "destroyed")) {
    callback?.();
    return this;
  }
  this._writableState?.abandonWrites?.();
  recordError(this, error);
  setOnSides(this, "destroyed", true);
  const [state] = sidesOf(this);
  if (state?.constructed === false) state.deferredDestroy = (failure) => release(this, error || failure, callback);
  else release(this, error, callback);
  return this;
}

/** Ends `stream` with `error`. Without `autoDestroy` that only emits it, in a later tick if `defers`. */
function fail(stream, error, defers = false) {
  if (isSet(stream, "destroyed")) return;
  if (isSet(stream, "autoDestroy")) {
    stream.destroy(error);
  } else if (error) {
    recordError(stream, error);
    if (defers) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

function construct(stream) {
  const finish = (error) => {
    setOnSides(stream, "constructed", true);
    const sides = sidesOf(stream);
    if (sides[0].deferredDestroy) sides[0].deferredDestroy(error);
    else if (error) fail(stream, error, true);
    else for (const state of sides.reverse()) state.start();
  };
  let isCalled = false;
  const constructed = (error) => {
    if (isCalled) nextTick(fail, stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
    else nextTick(finish, error);
    isCalled = true;
  };
  try {
    stream._construct(constructed);
  } catch (error) {
    constructed(error);
  }
}

/** The last step of a stream's constructor. */
function begin(stream, options) {
  adoptMethods(stream, options, ["destroy", "construct"]);
  if (options?.signal) require("internal/streams/finished").addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function") return;
  setOnSides(stream, "constructed", false);
  nextTick(construct, stream);
}

const lifecycleMembers = {
  destroy,

  _destroy(error, callback) {
    callback(error);
  },

  /** Makes the stream usable again. The standard streams cannot be closed. */
  _undestroy() {
    for (const state of sidesOf(this)) {
      Object.assign(state, {
        destroyed: false,
        closed: false,
        closeEmitted: false,
        errored: null,
        errorEmitted: false,
      });
      state.reopen();
    }
  },

  get destroyed() {
    const sides = sidesOf(this);
    return sides.length > 0 && sides.every((state) => state.destroyed);
  },
  set destroyed(value) {
    setOnSides(this, "destroyed", value);
  },

  get closed() {
    return isSet(this, "closed");
  },

  get errored() {
    return (this._readableState ?? this._writableState)?.errored ?? null;
  },

  [Symbol.for("nodejs.rejection")](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
    const reason = this.destroyed || isComplete ? null : abortError();
    this.destroy(reason);
    await new Promise((resolve, reject) => {
      require("internal/streams/finished").finished(this, (error) => {
        if (error && error !== reason) reject(error);
        else resolve();
      });
    });
  },
};

/** Accessors for the fields of the state that a stream has at `key`. `fields` maps each name to its field. */
function defineStateGetters(prototype, key, fields) {
  for (const [name, field] of Object.entries(fields)) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        return this[key]?.[field];
      },
    });
  }
}

module.exports = {
  SideState,
  begin,
  defineStateGetters,
  fail,
  getDefaultHighWaterMark,
  lifecycleMembers,
  recordError,
  setDefaultHighWaterMark,
};
