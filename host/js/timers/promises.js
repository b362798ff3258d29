// `node:timers/promises`
"use strict";

const { AbortError } = require("internal/errors");
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require("internal/validators");
const timers = require("timers");

function readOptions(options) {
  validateObject(options, "options");
  const { signal, ref = true } = options;
  validateAbortSignal(signal, "options.signal");
  validateBoolean(ref, "options.ref");
  if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
  return { signal, ref };
}

/** `start` is given the timer's callback, and gives the timer. */
function waitFor(start, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = readOptions(options);
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    function abort() {
      timer[Symbol.dispose]();
      reject(new AbortError(undefined, { cause: signal.reason }));
    }
    if (!ref) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

function setTimeout(delay, value, options = {}) {
  const start = (callback) => {
    if (delay !== undefined) validateNumber(delay, "delay");
    return timers.setTimeout(callback, delay);
  };
  return waitFor(start, value, options);
}

function setImmediate(value, options = {}) {
  return waitFor(timers.setImmediate, value, options);
}

async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = readOptions(options);
  let missed = 0;
  let wake = () => {};
  const interval = timers.setInterval(() => {
    missed++;
    wake();
  }, delay);
  const abort = () => {
    interval.close();
    wake();
  };
  if (!ref) interval.unref();
  signal?.addEventListener("abort", abort, { once: true });
  try {
    for (;;) {
      if (missed === 0 && !signal?.aborted) await new Promise((resolve) => (wake = resolve));
      if (missed === 0) throw new AbortError(undefined, { cause: signal.reason });
      missed--;
      yield value;
    }
  } finally {
    interval.close();
    signal?.removeEventListener("abort", abort);
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
