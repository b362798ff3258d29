// `WritableStream` (the Streams standard), with its writer and its controller.
"use strict";

const { defineCopier } = require("internal/clone");
const { validateObject } = require("internal/validators");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");
const { controlFor, controls, invalidState, outOfBounds, strategyOf } = require("internal/web_streams/shared");
const WritableControl = require("internal/web_streams/writable_control");

const refuse = (reason) => Promise.reject(invalidState(reason));
const UNBOUND = "Writer is not bound to a WritableStream";

class WritableStream {
  #control = new WritableControl();

  constructor(sink = {}, strategy = {}) {
    validateObject(sink, "sink");
    if (sink.type !== undefined) throw outOfBounds("type", sink.type);
    controls.set(this, this.#control);
    this.#control.start(sink, strategyOf(strategy, 1), new WritableStreamDefaultController(INTERNAL, this.#control));
  }

  static {
    defineCopier((object) => #control in object);
  }

  get locked() {
    return this.#control.lock !== null;
  }

  abort(reason = undefined) {
    return this.locked ? refuse("WritableStream is locked") : this.#control.abort(reason);
  }

  close() {
    return this.locked ? refuse("WritableStream is locked") : this.#control.close();
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}

class WritableStreamDefaultWriter {
  /** It is null once the lock is released. */
  #control;
  #lock;

  constructor(stream) {
    this.#control = controlFor(stream, WritableControl, "stream", "WritableStream");
    this.#lock = this.#control.acquire();
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  get ready() {
    return this.#lock.ready.promise;
  }

  get desiredSize() {
    if (this.#control === null) throw invalidState(UNBOUND);
    return this.#control.desiredSize;
  }

  abort(reason = undefined) {
    return this.#control?.abort(reason) ?? refuse(UNBOUND);
  }

  close() {
    return this.#control?.close() ?? refuse(UNBOUND);
  }

  write(chunk = undefined) {
    return this.#control?.write(chunk) ?? refuse(UNBOUND);
  }

  releaseLock() {
    this.#control?.release();
    this.#control = null;
  }
}

class WritableStreamDefaultController {
  #control;

  constructor(key, control) {
    requireInternal(key);
    this.#control = control;
  }

  get signal() {
    return this.#control.aborter.signal;
  }

  error(error = undefined) {
    this.#control.fail(error);
  }
}

defineInterface(WritableStream, ["locked"]);
defineInterface(WritableStreamDefaultWriter);
defineInterface(WritableStreamDefaultController);

module.exports = { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter };
