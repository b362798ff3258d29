// `TransformStream` (the Streams standard): a writable side that is held back while the readable side is full.
"use strict";

const { defineCopier } = require("internal/clone");
const { validateObject } = require("internal/validators");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");
const { ReadableStream } = require("internal/web_streams/readable");
const { controlOf, hookOf, invalidState, outOfBounds, strategyOf } = require("internal/web_streams/shared");
const { WritableStream } = require("internal/web_streams/writable");

class TransformControl {
  /** Resolvers, while writes must wait for the readable side to be pulled. */
  #hold = Promise.withResolvers();
  /** The result of `flush` or `cancel`, only one of which is called. */
  #ending;

  constructor(transformer, writableStrategy, readableStrategy) {
    const controller = new TransformStreamDefaultController(INTERNAL, this);
    const [cancel, flush, start] = ["cancel", "flush", "start"].map((name) => hookOf(transformer, name));
    const transform = transformer.transform ? hookOf(transformer, "transform") : (chunk) => this.enqueue(chunk);
    const started = Promise.withResolvers();
    const sink = {
      start: () => started.promise,
      write: (chunk) => this.#write(() => transform(chunk, controller)),
      close: () => this.#end(() => flush(controller), () => this.output.isOpen && this.output.requestClose()),
      abort: (reason) => this.#end(() => cancel(reason), () => this.output.fail(reason)),
    };
    const source = {
      start: () => started.promise,
      pull: () => this.#letWrite(),
      cancel: (reason) => this.#end(() => cancel(reason), () => this.#failInput(reason)),
    };
    this.writable = new WritableStream(sink, writableStrategy);
    this.readable = new ReadableStream(source, strategyOf(readableStrategy, 0));
    this.input = controlOf(this.writable);
    this.output = controlOf(this.readable);
    started.resolve(start(controller));
  }

  #letWrite() {
    this.#hold?.resolve();
    this.#hold = null;
  }

  async #write(transform) {
    if (this.#hold !== null) await this.#hold.promise;
    if (this.input.state === "erroring") throw this.input.error;
    await this.#failingOnError(transform);
  }

  #end(hook, finish) {
    this.#ending ??= this.#failingOnError(hook).then(() => {
      if (this.output.state === "errored") throw this.output.error;
      finish();
    });
    return this.#ending;
  }

  async #failingOnError(hook) {
    try {
      await hook();
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  #failInput(error) {
    this.input.fail(error);
    this.#letWrite();
  }

  enqueue(chunk) {
    if (!this.output.isOpen) throw invalidState("Unable to enqueue");
    try {
      this.output.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw error;
    }
    if (!this.output.wantsChunks) this.#hold ??= Promise.withResolvers();
  }

  fail(error) {
    this.output.fail(error);
    this.#failInput(error);
  }

  terminate() {
    if (this.output.isOpen) this.output.requestClose();
    this.#failInput(invalidState("TransformStream has been terminated"));
  }
}

class TransformStream {
  #control;

  constructor(transformer = {}, writableStrategy = {}, readableStrategy = {}) {
    validateObject(transformer, "transformer");
    for (const key of ["readableType", "writableType"]) {
      if (transformer[key] !== undefined) throw outOfBounds(`transformer.${key}`, transformer[key]);
    }
    this.#control = new TransformControl(transformer, writableStrategy, readableStrategy);
  }

  static {
    defineCopier((object) => #control in object);
  }

  get readable() {
    return this.#control.readable;
  }

  get writable() {
    return this.#control.writable;
  }
}

class TransformStreamDefaultController {
  #control;

  constructor(key, control) {
    requireInternal(key);
    this.#control = control;
  }

  get desiredSize() {
    return this.#control.output.desiredSize;
  }

  enqueue(chunk = undefined) {
    this.#control.enqueue(chunk);
  }

  error(error = undefined) {
    this.#control.fail(error);
  }

  terminate() {
    this.#control.terminate();
  }
}

defineInterface(TransformStream, ["readable", "writable"]);
defineInterface(TransformStreamDefaultController);

module.exports = { TransformStream, TransformStreamDefaultController };
