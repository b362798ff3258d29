"use strict";

const { Stream, adoptMethods, inherit } = require("internal/streams/base");
const { begin } = require("internal/streams/lifecycle");
const Readable = require("internal/streams/readable");
const ReadableState = require("internal/streams/readable_state");
const Writable = require("internal/streams/writable");
const WritableState = require("internal/streams/writable_state");

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  Stream.call(this, options);
  this._readableState = new ReadableState(this, options, "readable");
  this._writableState = new WritableState(this, options, "writable");
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  for (const side of ["readable", "writable"]) {
    if (options?.[side] !== false) continue;
    this[`_${side}State`][side] = false;
    this[`_${side}State`].reopen();
  }
  adoptMethods(this, options, ["read", "write", "writev", "final"]);
  begin(this, options);
}
inherit(Duplex, Readable);

for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (!(name in Readable.prototype)) Object.defineProperty(Duplex.prototype, name, descriptor);
}

Object.assign(Duplex, {
  from: (source) => require("internal/streams/compose").toDuplex(source, "body"),
  fromWeb: (pair, options) => require("internal/streams/web_adapters").duplexFromWeb(pair, options),
  toWeb: (stream) => ({ readable: Readable.toWeb(stream), writable: Writable.toWeb(stream) }),
});

module.exports = Duplex;
