// `node:async_hooks`. The engine carries one value along with all asynchronous work: here, a map from each storage to
// its store. A map is never changed, since work that was queued earlier still has it.
"use strict";

const lacking = require("internal/util/lacking");
const { validateFunction, validateString } = require("internal/validators");
const { asyncContext, setAsyncContext } = require("native/scheduling");

function runIn(context, callback, receiver, args) {
  const outer = asyncContext();
  setAsyncContext(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    setAsyncContext(outer);
  }
}

const contextWith = (storage, store) => new Map(asyncContext()).set(storage, store);

class AsyncLocalStorage {
  #defaultValue;
  #name;

  constructor({ defaultValue, name = "" } = {}) {
    this.#defaultValue = defaultValue;
    this.#name = `${name}`;
    // This tells the engine that contexts are in use, before any function has skipped an `await` that would change one.
    setAsyncContext(asyncContext());
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    const context = asyncContext();
    return (callback, ...args) => runIn(context, callback, undefined, args);
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const context = asyncContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  run(store, callback, ...args) {
    return runIn(contextWith(this, store), callback, null, args);
  }

  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  enterWith(store) {
    setAsyncContext(contextWith(this, store));
  }

  withScope(store) {
    const outer = this.getStore();
    this.enterWith(store);
    const dispose = () => this.enterWith(outer);
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable() {
    const context = new Map(asyncContext());
    context.delete(this);
    setAsyncContext(context);
  }
}

let lastAsyncId = 0;

class AsyncResource {
  #context = asyncContext();
  #id = ++lastAsyncId;

  constructor(type) {
    validateString(type, "type");
  }

  static bind(callback, type, receiver) {
    return new AsyncResource(type || callback?.name || "bound-anonymous-fn").bind(callback, receiver);
  }

  runInAsyncScope(callback, receiver, ...args) {
    return runIn(this.#context, callback, receiver, args);
  }

  bind(callback, receiver) {
    validateFunction(callback, "fn");
    const context = this.#context;
    function bound(...args) {
      return runIn(context, callback, receiver === undefined ? this : receiver, args);
    }
    return Object.defineProperty(bound, "length", { value: callback.length });
  }

  asyncId() {
    return this.#id;
  }

  /** There are no hooks to tell. */
  emitDestroy() {
    return this;
  }
}

Object.assign(AsyncResource.prototype, lacking("AsyncResource", "triggerAsyncId", "async hooks"));

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  ...lacking("async_hooks", "createHook executionAsyncId executionAsyncResource triggerAsyncId", "async hooks"),
};
