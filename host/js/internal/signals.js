// Signals, as events of `process`.
"use strict";

const descriptors = require("native/descriptors");
const native = require("native/signals");

const numbers = Object.assign(Object.create(null), Object.fromEntries(native.numbers));

/** For each signal's name, the function that stops watching it. */
const watched = new Map();

function watch(name) {
  if (numbers[name] === undefined || watched.has(name)) return;
  const { watch: watching, handle } = native.watch(numbers[name]);
  const wait = descriptors.newWait();
  let isStopped = false;
  watched.set(name, () => {
    isStopped = true;
    descriptors.cancelWait(wait);
    native.stop(watching);
    descriptors.close(handle);
  });

  const deliver = () => {
    if (isStopped) return;
    descriptors.read(handle, new Uint8Array(1), 0, 1, null);
    listen();
    require("process").emit(name, name, numbers[name]);
  };
  // What a listener throws is an uncaught error, not a rejection.
  const listen = () =>
    descriptors.whenReadableInBackground(handle, wait).then(() => require("native/scheduling").nextTick(deliver));
  listen();
}

function stopWatching(name) {
  watched.get(name)?.();
  watched.delete(name);
}

function kill(pid, signal = "SIGTERM") {
  const { codedError, invalidArgType } = require("internal/errors");
  if (Number(pid) !== (pid | 0)) throw invalidArgType("pid", "number", pid);
  const number = Number.isInteger(signal) ? signal : numbers[signal];
  if (number === undefined) throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  native.kill(pid | 0, number | 0);
  return true;
}

module.exports = { kill, numbers, stopWatching, watch };
