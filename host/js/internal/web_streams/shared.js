// What the web's streams have in common. Each public object is a thin face on a control, which has the state.
"use strict";

const { codedError, invalidArgType } = require("internal/errors");
const Queue = require("internal/queue");
const { validateFunction } = require("internal/validators");

const controls = new WeakMap();

function ignore() {}

const invalidState = (reason) => codedError(TypeError, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

/** The control of an argument, which must be a `Control`. `type` names the public class. */
function controlFor(value, Control, name, type) {
  const control = controls.get(value);
  if (control instanceof Control) return control;
  throw invalidArgType(name, type, value);
}

/** A promise that nobody has to watch. Rejecting one that is settled replaces it, as the standard does. */
class Notice {
  isPending = true;
  #resolvers;

  constructor() {
    this.#renew();
  }

  #renew() {
    this.#resolvers = Promise.withResolvers();
    this.promise = this.#resolvers.promise;
    this.promise.catch(ignore);
  }

  resolve() {
    this.isPending = false;
    this.#resolvers.resolve();
  }

  reject(error) {
    if (!this.isPending) this.#renew();
    this.isPending = false;
    this.#resolvers.reject(error);
  }
}

/** Chunks, with the sum of their sizes. */
class SizedQueue {
  #entries = new Queue();
  total = 0;

  get length() {
    return this.#entries.length;
  }

  push(chunk, size) {
    size = +size;
    if (!(size >= 0 && size < Infinity)) throw outOfBounds("size", size);
    this.#entries.push({ chunk, size });
    this.total += size;
  }

  unshift(chunk, size) {
    this.#entries.unshift({ chunk, size });
    this.total += size;
  }

  peek() {
    return this.#entries.peek().chunk;
  }

  shift() {
    const { chunk, size } = this.#entries.shift();
    // Rounding must not leave a rest.
    this.total = this.length === 0 ? 0 : Math.max(0, this.total - size);
    return chunk;
  }
}

function outOfBounds(name, value) {
  return codedError(RangeError, "ERR_INVALID_ARG_VALUE", `The argument '${name}' is invalid. Received ${value}`);
}

function strategyOf(strategy, usualMark) {
  const { size = () => 1, highWaterMark = usualMark } = strategy ?? {};
  validateFunction(size, "strategy.size");
  if (!(+highWaterMark >= 0)) throw outOfBounds("strategy.highWaterMark", highWaterMark);
  return { size, highWaterMark: +highWaterMark };
}

/** The method `name` of a source, sink or transformer, bound to it. One that is missing does nothing. */
function hookOf(owner, name) {
  const method = owner[name];
  if (method === undefined) return ignore;
  validateFunction(method, name);
  return (...args) => Reflect.apply(method, owner, args);
}

module.exports = {
  Notice,
  SizedQueue,
  controlFor,
  controlOf: (stream) => controls.get(stream),
  controls,
  hookOf,
  ignore,
  invalidState,
  outOfBounds,
  strategyOf,
};
