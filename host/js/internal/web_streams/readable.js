// `ReadableStream` (the Streams standard).
"use strict";

const { defineCopier } = require("internal/clone");
const { codedError, invalidArgValue } = require("internal/errors");
const { validateAbortSignal, validateInteger, validateObject } = require("internal/validators");
const { INTERNAL, defineHidden, defineInterface } = require("internal/web");
const ByteControl = require("internal/web_streams/byte_control");
const pipe = require("internal/web_streams/pipe");
const ReadableControl = require("internal/web_streams/readable_control");
const readers = require("internal/web_streams/readers");
const { controlFor, controls, ignore, invalidState, outOfBounds, strategyOf } = require("internal/web_streams/shared");
const WritableControl = require("internal/web_streams/writable_control");

const ASYNC_ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

class ReadableStream {
  #control;

  constructor(source = {}, strategy = {}) {
    validateObject(source, "source");
    const { type, autoAllocateChunkSize } = source;
    if (type !== undefined && `${type}` !== "bytes") throw invalidArgValue("source.type", type);
    const control = type === undefined ? new ReadableControl() : new ByteControl();
    this.#control = control;
    controls.set(this, control);
    if (type === undefined) {
      control.start(source, strategyOf(strategy, 1), new readers.ReadableStreamDefaultController(INTERNAL, control));
      return;
    }
    if (strategy?.size !== undefined) throw outOfBounds("strategy.size", strategy.size);
    if (autoAllocateChunkSize !== undefined) validateInteger(autoAllocateChunkSize, "source.autoAllocateChunkSize", 1);
    control.autoAllocateChunkSize = autoAllocateChunkSize;
    control.start(source, strategyOf(strategy, 0), new readers.ReadableByteStreamController(INTERNAL, control));
  }

  static {
    defineCopier((object) => #control in object);
  }

  static from(iterable) {
    const isAsync = typeof iterable?.[Symbol.asyncIterator] === "function";
    const iterator = iterable?.[isAsync ? Symbol.asyncIterator : Symbol.iterator]?.();
    if (iterator === undefined) throw codedError(TypeError, "ERR_ARG_NOT_ITERABLE", `${iterable} must be iterable`);
    const source = {
      async pull(controller) {
        const { value, done } = await iterator.next();
        if (done) controller.close();
        else controller.enqueue(isAsync ? value : await value);
      },
      cancel: (reason) => iterator.return?.(reason),
    };
    return new ReadableStream(source, { highWaterMark: 0 });
  }

  get locked() {
    return this.#control.lock !== null;
  }

  cancel(reason = undefined) {
    return this.locked ? Promise.reject(invalidState("ReadableStream is locked")) : this.#control.cancel(reason);
  }

  getReader(options = undefined) {
    const { mode } = options ?? {};
    if (mode === undefined) return new readers.ReadableStreamDefaultReader(this);
    if (`${mode}` !== "byob") throw invalidArgValue("options.mode", mode);
    return new readers.ReadableStreamBYOBReader(this);
  }

  pipeThrough(pair, options = undefined) {
    const readable = pair?.readable;
    controlFor(readable, ReadableControl, "transform.readable", "ReadableStream");
    this.#pipe(pair.writable, "transform.writable", options).catch(ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return Promise.try(() => this.#pipe(destination, "destination", options));
  }

  #pipe(destination, name, options) {
    const sink = controlFor(destination, WritableControl, name, "WritableStream");
    validateAbortSignal(options?.signal, "options.signal");
    if (this.locked) throw invalidState("The ReadableStream is locked");
    if (destination.locked) throw invalidState("The WritableStream is locked");
    return pipe(this.#control, sink, options ?? {});
  }

  tee() {
    return tee(this.#control);
  }

  values(options = undefined) {
    const control = this.#control;
    control.acquire();
    let isOver = false;
    const end = () => {
      if (!isOver) control.release();
      isOver = true;
    };
    const next = async () => {
      if (isOver) return { done: true, value: undefined };
      const result = await control.read().catch((error) => (end(), Promise.reject(error)));
      if (result.done) end();
      return result;
    };
    const stop = async (value) => {
      const cancelled = isOver || options?.preventCancel ? undefined : control.cancel(value);
      end();
      await cancelled;
      return { done: true, value };
    };
    // Each call waits for the one before it.
    let last;
    const inTurn = (step) => (last = last ? last.then(step, step) : step());
    return { __proto__: ASYNC_ITERATOR_PROTOTYPE, next: () => inTurn(next), return: (it) => inTurn(() => stop(it)) };
  }
}

/** The source is cancelled once both branches are, and the quicker branch sets the pace. */
function tee(source) {
  const isBytes = source instanceof ByteControl;
  const reasons = [];
  const cancelled = Promise.withResolvers();
  const openBranches = () => branches.map((branch) => controls.get(branch)).filter((control) => control.isOpen);
  const deliver = ({ value, done }) => {
    for (const branch of openBranches()) {
      if (done) branch.requestClose();
      else branch.enqueue(isBytes ? value.slice() : value);
    }
    if (done) cancelled.resolve();
  };
  let reading = null;
  const pull = () => {
    reading ??= source.read().then((result) => {
      reading = null;
      deliver(result);
    });
    return reading;
  };
  const lock = source.acquire();
  const branches = [0, 1].map((index) => {
    const cancel = (reason) => {
      reasons[index] = reason;
      if (0 in reasons && 1 in reasons) cancelled.resolve(source.cancel(reasons));
      return cancelled.promise;
    };
    return new ReadableStream({ type: isBytes ? "bytes" : undefined, pull, cancel });
  });
  lock.promise.catch((error) => {
    for (const branch of openBranches()) branch.fail(error);
    cancelled.resolve();
  });
  return [...branches];
}

defineHidden(ReadableStream.prototype, Symbol.asyncIterator, ReadableStream.prototype.values);
defineInterface(ReadableStream, ["locked"]);

module.exports = { ReadableStream, ...readers };
