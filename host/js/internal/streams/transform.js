// `Transform` and `PassThrough`. A write is not done until there is room for its output.
"use strict";

const { nextTick } = require("native/scheduling");
const { adoptMethods, defineMembers, inherit } = require("internal/streams/base");
const Duplex = require("internal/streams/duplex");
const { streamError } = require("internal/streams/errors");

/** The callback of the write that waits for a read. */
const HELD_WRITE = Symbol("heldWrite");

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  // Output does not come from `_read`, so it need not wait for a later tick.
  this._readableState.sync = false;
  this[HELD_WRITE] = null;
  adoptMethods(this, options, ["transform", "flush"]);
  this.on("prefinish", flushAfterOwnFinal);
}
inherit(Transform, Duplex);

function flush(callback) {
  const flushed = (error, output) => {
    if (!error) {
      if (output !== undefined && output !== null) this.push(output);
      this.push(null);
    }
    callback(error);
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(flushed);
  else flushed();
}

function flushAfterOwnFinal() {
  if (this._final !== flush) flush.call(this, (error) => error && this.destroy(error));
}

defineMembers(Transform.prototype, {
  _final: flush,

  _transform() {
    throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_transform()");
  },

  _write(chunk, encoding, callback) {
    const outputSide = this._readableState;
    const lengthBefore = outputSide.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) {
        callback(error);
        return;
      }
      if (output !== undefined && output !== null) this.push(output);
      const isFull = outputSide.length >= outputSide.highWaterMark && outputSide.length !== lengthBefore;
      if (outputSide.ended) nextTick(callback);
      else if (isFull && !this._writableState.ended) this[HELD_WRITE] = callback;
      else callback();
    });
  },

  _read() {
    const callback = this[HELD_WRITE];
    this[HELD_WRITE] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
inherit(PassThrough, Transform);

PassThrough.prototype._transform = (chunk, _encoding, callback) => callback(null, chunk);

module.exports = { PassThrough, Transform };
