// Events as promises and async iterators.
"use strict";

const { queueMicrotask } = require("native/scheduling");
const Queue = require("internal/queue");
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require("internal/validators");

const errors = () => require("internal/errors");

const ASYNC_ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

const abortError = (signal) => new (errors().AbortError)(undefined, { cause: signal.reason });

/** Listeners on emitters and event targets, which are removed together. */
class Subscriptions {
  #removers = [];

  add(source, type, listener) {
    if (typeof source?.on === "function") {
      source.on(type, listener);
      this.#removers.push(() => source.removeListener(type, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(type, listener);
      this.#removers.push(() => source.removeEventListener(type, listener));
    } else {
      throw errors().invalidArgType("emitter", "EventEmitter", source);
    }
  }

  /** Calls `fail` at an emitter's error, unless that is the awaited `type`, and when `signal` is aborted. */
  addFailures(source, type, signal, fail) {
    if (type !== "error" && typeof source.on === "function") this.add(source, "error", fail);
    if (signal) this.add(signal, "abort", () => fail(abortError(signal)));
  }

  clear() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

function checkedSignal(options) {
  validateObject(options, "options");
  validateAbortSignal(options.signal, "options.signal");
  if (options.signal?.aborted) throw abortError(options.signal);
  return options.signal;
}

async function once(source, type, options = {}) {
  const signal = checkedSignal(options);
  const subscriptions = new Subscriptions();
  return new Promise((resolve, reject) => {
    subscriptions.add(source, type, (...args) => {
      subscriptions.clear();
      resolve(args);
    });
    subscriptions.addFailures(source, type, signal, (error) => {
      subscriptions.clear();
      reject(error);
    });
  });
}

/** Gives what is put into it. It pauses its source while too much is waiting. */
class EventIterator {
  #source;
  #highWaterMark;
  #lowWaterMark;
  #values = new Queue();
  /** The resolvers of the calls of `next` that came before their values. */
  #requests = new Queue();
  #subscriptions = new Subscriptions();
  #isPaused = false;
  #isDone = false;
  #failure;

  /** The values are the events' arguments, or only the first of each if `isFirstOnly`. */
  constructor(source, type, options, isFirstOnly) {
    const signal = checkedSignal(options);
    this.#source = source;
    this.#highWaterMark = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
    this.#lowWaterMark = options.lowWaterMark ?? options.lowWatermark ?? 1;
    validateInteger(this.#highWaterMark, "options.highWaterMark", 1);
    validateInteger(this.#lowWaterMark, "options.lowWaterMark", 1);
    this.#subscriptions.add(source, type, isFirstOnly ? (value) => this.#put(value) : (...args) => this.#put(args));
    this.#subscriptions.addFailures(source, type, signal, (error) => this.#fail(error));
    for (const closing of options.close ?? []) this.#subscriptions.add(source, closing, () => this.#close());
  }

  #put(value) {
    if (this.#requests.length > 0) {
      this.#requests.shift().resolve({ value, done: false });
      return;
    }
    this.#values.push(value);
    if (!this.#isPaused && this.#values.length > this.#highWaterMark) {
      this.#isPaused = true;
      this.#source.pause();
    }
  }

  #fail(error) {
    if (this.#requests.length > 0) this.#requests.shift().reject(error);
    else this.#failure = { error };
    this.#close();
  }

  #close() {
    this.#subscriptions.clear();
    this.#isDone = true;
    for (const request of this.#requests.takeAll()) request.resolve({ value: undefined, done: true });
  }

  next() {
    if (this.#values.length > 0) {
      const value = this.#values.shift();
      if (this.#isPaused && !this.#isDone && this.#values.length < this.#lowWaterMark) {
        this.#isPaused = false;
        this.#source.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    if (this.#failure !== undefined) {
      const { error } = this.#failure;
      this.#failure = undefined;
      return Promise.reject(error);
    }
    if (this.#isDone) return this.return();
    const request = Promise.withResolvers();
    this.#requests.push(request);
    return request.promise;
  }

  return() {
    this.#close();
    return Promise.resolve({ value: undefined, done: true });
  }

  throw(error) {
    if (!(error instanceof Error)) throw errors().invalidArgType("EventEmitter.AsyncIterator", "Error", error);
    this.#fail(error);
  }
}
Object.setPrototypeOf(EventIterator.prototype, ASYNC_ITERATOR_PROTOTYPE);

function on(source, type, options = {}) {
  return new EventIterator(source, type, options, false);
}

function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, "signal");
  validateFunction(listener, "listener");
  if (signal.aborted) queueMicrotask(() => listener());
  else
    signal.addEventListener("abort", listener, { once: true, [require("internal/events/target").UNSTOPPABLE]: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

module.exports = { EventIterator, Subscriptions, abortError, addAbortListener, on, once };
