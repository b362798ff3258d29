// `node:timers`. Each timer is one of the engine's, which also carries its async context.
"use strict";

const { clearTimer, setTimer, waitForTimer } = require("native/scheduling");

/** A delay outside 1 to this many milliseconds becomes 1. */
const LONGEST_DELAY = 2 ** 31 - 1;
const CUSTOM_PROMISIFY = Symbol.for("nodejs.util.promisify.custom");

/** The timeouts that have been turned into numbers, which `clearTimeout` takes too. */
const numbered = new Map();
let lastNumber = 0;

let cancel;

class Timer {
  /** The engine's id, while it is set. */
  #id = 0;
  #isReferenced = true;
  #run;

  constructor(callback, run) {
    if (typeof callback !== "function") require("internal/validators").validateFunction(callback, "callback");
    this._destroyed = false;
    this.#run = run;
  }

  static start(timer, delay) {
    if (timer.#id !== 0) clearTimer(timer.#id);
    timer._destroyed = false;
    timer.#id = setTimer(delay, Timer.#fire, timer);
    if (!timer.#isReferenced) waitForTimer(timer.#id, false);
  }

  static #fire(timer) {
    timer.#id = 0;
    timer._destroyed = true;
    (0, timer.#run)(timer);
  }

  static {
    cancel = (timer) => {
      if (timer.#id !== 0) clearTimer(timer.#id);
      timer.#id = 0;
      timer._destroyed = true;
    };
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  hasRef() {
    return this.#isReferenced;
  }

  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    if (this.#id !== 0) waitForTimer(this.#id, isReferenced);
    return this;
  }
}

class Timeout extends Timer {
  #number = 0;

  constructor(callback, delay, args, repeats) {
    super(callback, Timeout.#run);
    delay *= 1;
    this._idleTimeout = delay >= 1 && delay <= LONGEST_DELAY ? Math.trunc(delay) : 1;
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    Timer.start(this, this._idleTimeout);
  }

  static #run(timeout) {
    if (timeout._repeat === null) numbered.delete(timeout.#number);
    else Timer.start(timeout, timeout._repeat);
    timeout._onTimeout(...timeout._timerArgs);
  }

  refresh() {
    if (this._onTimeout !== null) Timer.start(this, this._idleTimeout);
    return this;
  }

  close() {
    cancel(this);
    this._onTimeout = null;
    numbered.delete(this.#number);
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    this.#number ||= ++lastNumber;
    if (!this._destroyed) numbered.set(this.#number, this);
    return this.#number;
  }
}

const runImmediate = (immediate) => immediate._onImmediate(...immediate._argv);

class Immediate extends Timer {
  constructor(callback, args) {
    super(callback, runImmediate);
    this._onImmediate = callback;
    this._argv = args;
    Timer.start(this, 0);
  }

  [Symbol.dispose]() {
    cancel(this);
  }
}

function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") numbered.get(Number(timer))?.close();
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function clearImmediate(immediate) {
  if (immediate instanceof Immediate) cancel(immediate);
}

for (const set of [setTimeout, setImmediate]) {
  Object.defineProperty(set, CUSTOM_PROMISIFY, { enumerable: true, get: () => require("timers/promises")[set.name] });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
  get promises() {
    return require("timers/promises");
  },
};
