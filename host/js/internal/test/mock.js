// The `mock` of `node:test`: functions that record their calls.
"use strict";

const { invalidArgValue, unsupported } = require("internal/errors");
const lacking = require("internal/util/lacking");
const { validateFunction, validateInteger } = require("internal/validators");

/** The `mock` property of a mocked function. */
class MockFunctionContext {
  #calls = [];
  /** Implementations for single calls, by the call's index. */
  #once = new Map();
  #original;
  #implementation;
  #times;
  #putBack;

  constructor(original, implementation, { times = Infinity }, putBack) {
    validateFunction(original, "original");
    validateFunction(implementation, "implementation");
    if (times !== Infinity) validateInteger(times, "options.times", 1);
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
    this.#putBack = putBack;
  }

  static wrap(context) {
    return new Proxy(context.#original, {
      apply: (_, receiver, args) => context.#call(args, receiver, undefined, (fn) => Reflect.apply(fn, receiver, args)),
      construct: (target, args, newTarget) =>
        context.#call(args, undefined, target, (fn) => Reflect.construct(fn, args, newTarget)),
      get: (target, key, receiver) => (key === "mock" ? context : Reflect.get(target, key, receiver)),
    });
  }

  #call(args, receiver, target, invoke) {
    const index = this.#calls.length;
    const implementation = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    const call = { arguments: args, error: undefined, result: undefined, stack: new Error(), target, this: receiver };
    try {
      call.result = invoke(implementation);
      if (target !== undefined) call.this = call.result;
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls.push(call);
    }
  }

  get calls() {
    return [...this.#calls];
  }

  callCount() {
    return this.#calls.length;
  }

  mockImplementation(implementation) {
    validateFunction(implementation, "implementation");
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, "implementation");
    validateInteger(onCall, "onCall", this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls() {
    this.#calls = [];
  }

  restore() {
    this.#implementation = this.#original;
    this.#putBack?.();
  }
}

function findDescriptor(object, key) {
  if (object === null) return undefined;
  return Object.getOwnPropertyDescriptor(object, key) ?? findDescriptor(Object.getPrototypeOf(object), key);
}

/** The functions among `args`, and the options after them. */
const split = (args) => [
  args.filter((it) => typeof it === "function"),
  args.find((it) => typeof it === "object") ?? {},
];

class MockTracker {
  #contexts = [];

  #track(...args) {
    const context = new MockFunctionContext(...args);
    this.#contexts.push(context);
    return MockFunctionContext.wrap(context);
  }

  fn(...args) {
    const [[original = function () {}, implementation = original], options] = split(args);
    return this.#track(original, implementation, options);
  }

  /** `slot` is the field of the property's descriptor that is replaced. */
  #replace(object, key, args, slot) {
    const [[implementation], options] = split(args);
    slot ??= options.getter ? "get" : options.setter ? "set" : "value";
    const descriptor = findDescriptor(object, key);
    const original = slot === "value" ? object[key] : descriptor?.[slot];
    if (typeof original !== "function") throw invalidArgValue("methodName", original, "must be a method");
    const putBack = () => Object.defineProperty(object, key, descriptor);
    const mocked = this.#track(original, implementation ?? original, options, putBack);
    const replacement = slot === "value" ? { value: mocked, writable: true } : { ...descriptor, [slot]: mocked };
    Object.defineProperty(object, key, { configurable: descriptor.configurable, ...replacement });
    return mocked;
  }

  method(object, key, ...args) {
    return this.#replace(object, key, args);
  }

  getter(object, key, ...args) {
    return this.#replace(object, key, args, "get");
  }

  setter(object, key, ...args) {
    return this.#replace(object, key, args, "set");
  }

  restoreAll() {
    for (const context of this.#contexts.toReversed()) context.restore();
  }

  reset() {
    this.restoreAll();
    this.#contexts = [];
  }

  get timers() {
    throw unsupported("mock.timers");
  }
}

Object.assign(MockTracker.prototype, lacking("mock", "module property"));

module.exports = MockTracker;
