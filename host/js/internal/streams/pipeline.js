// `pipeline`: streams, iterables and functions in a row. The first failure destroys all that are not done.
"use strict";

const { nextTick } = require("native/scheduling");
const { abortError, streamError } = require("internal/streams/errors");
const { destroy, finished } = require("internal/streams/finished");
const { isThenable, iterate } = require("internal/streams/iteration");
const status = require("internal/streams/status");
const { validateAbortSignal, validateFunction } = require("internal/validators");

const { hasReadableSide, isIterable, isStream } = status;
const errors = () => require("internal/errors");

const isPrematureClose = (error) => error?.code === "ERR_STREAM_PREMATURE_CLOSE";

function invalidReturn(expected, name, value) {
  const received = value?.constructor?.name ? `an instance of ${value.constructor.name}` : String(value);
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${received}.`;
  return errors().codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

/** Makes one of Node's streams of a web stream. */
function adapted(stage) {
  if (status.isWebPair(stage)) return require("internal/streams/duplex").fromWeb(stage, { objectMode: true });
  if (status.isWebWritable(stage)) return require("internal/streams/writable").fromWeb(stage, { objectMode: true });
  return stage;
}

function valuesOf(source) {
  if (isIterable(source)) return source;
  if (hasReadableSide(source)) return iterate(require("internal/streams/readable").wrap(source), true);
  throw errors().invalidArgType("val", ["Readable", "Iterable", "AsyncIterable"], source);
}

/** Writes the values of `source` to `destination`, as quickly as that takes them. */
async function pump(source, destination, endsDestination) {
  let wake = null;
  let outcome = null;
  const notify = () => wake?.();
  const wait = async () => {
    if (outcome === null) await new Promise((resolve) => (wake = resolve));
    if (outcome?.error) throw outcome.error;
  };
  destination.on("drain", notify);
  const stopWatching = finished(destination, { readable: false }, (error) => {
    outcome = { error };
    notify();
  });
  try {
    if (destination.writableNeedDrain) await wait();
    for await (const chunk of source) {
      if (!destination.write(chunk)) await wait();
    }
    if (endsDestination) {
      destination.end();
      await wait();
    }
  } finally {
    stopWatching();
    destination.removeListener("drain", notify);
  }
}

class Pipeline {
  #callback;
  #signal;
  #controller = null;
  /** The streams to destroy at a failure. */
  #unfinished = new Set();
  /** These remove the listeners of a last stream that the program may go on reading. */
  #cleanups = [];
  #pendingCount = 0;
  #error;
  #value;
  #abort = () => this.#fail(abortError(this.#signal));

  constructor(callback, signal) {
    this.#callback = callback;
    this.#signal = signal;
    if (signal?.aborted) nextTick(this.#abort);
    else signal?.addEventListener("abort", this.#abort);
  }

  /** Gives the last stream. */
  connect(stages, endsLast) {
    let previous;
    for (const [index, stage] of stages.map(adapted).entries()) {
      const isFirst = index === 0;
      const isLast = index === stages.length - 1;
      const ends = !isLast || endsLast;
      if (isStream(stage)) {
        if (!isFirst && (stage.closed || stage.destroyed)) throw streamError("ERR_STREAM_UNABLE_TO_PIPE");
        this.#guard(stage, isFirst, isLast, ends);
        if (!isFirst) this.#feed(previous, stage, ends);
        previous = stage;
      } else if (typeof stage === "function") {
        previous = isFirst ? stage(this.#context()) : stage(valuesOf(previous), this.#context());
        if (isLast) return this.#drain(previous);
        if (isFirst && !isIterable(previous))
          throw invalidReturn("Iterable, AsyncIterable or Stream", "source", previous);
        if (!isFirst && !previous?.[Symbol.asyncIterator]) {
          throw invalidReturn("AsyncIterable", `transform[${index - 1}]`, previous);
        }
      } else if (isFirst) {
        previous = isIterable(stage) ? stage : require("internal/streams/duplex").from(stage);
      } else {
        throw errors().invalidArgType(`streams[${index}]`, ["Stream", "function"], stage);
      }
    }
    return previous;
  }

  #context() {
    this.#controller ??= new (require("internal/abort").AbortController)();
    return { signal: this.#controller.signal };
  }

  #guard(stream, isFirst, isLast, isOwned) {
    const cleanups = isLast && (!isOwned || status.isReadable(stream)) ? this.#cleanups : [];
    if (isOwned) {
      this.#unfinished.add(stream);
      const sides = { readable: !isLast, writable: !isFirst };
      cleanups.push(finished(stream, sides, (error) => error || this.#unfinished.delete(stream)));
    }
    const onError = (error) => {
      if (error && error.name !== "AbortError" && !isPrematureClose(error)) this.#fail(error);
    };
    stream.on("error", onError);
    cleanups.push(() => stream.removeListener("error", onError));
  }

  #feed(source, destination, ends) {
    if (!hasReadableSide(source)) {
      this.#await(pump(valuesOf(source), destination, ends && !destination._isStdio));
      return;
    }
    source.pipe(destination, { end: false });
    finished(source, { readable: true, writable: false }, this.#newTask());
    if (!ends || destination._isStdio) return;

    let isEnded = false;
    const end = () => {
      isEnded = true;
      destination.end();
    };
    if (status.hasEnded(source)) nextTick(end);
    else source.once("end", end);
    const done = this.#newTask();
    const stopWatching = finished(destination, { readable: false, writable: true }, (error) => {
      done(error ?? (isEnded || source._readableState?.ended ? undefined : streamError("ERR_STREAM_PREMATURE_CLOSE")));
    });
    if (status.isReadable(destination)) this.#cleanups.push(() => this.#unfinished.has(destination) || stopWatching());
  }

  /** Makes a stream of what the last function has returned. */
  #drain(result) {
    const output = new (require("internal/streams/transform").PassThrough)({ objectMode: true });
    if (isThenable(result)) {
      const settled = Promise.resolve(result).then((value) => {
        this.#value = value;
        output.end(value);
      });
      this.#await(settled);
    } else if (result?.[Symbol.asyncIterator]) {
      this.#await(pump(result, output, true));
    } else {
      throw invalidReturn("AsyncIterable or Promise", "destination", result);
    }
    this.#guard(output, false, true, true);
    return output;
  }

  #await(promise) {
    const done = this.#newTask();
    promise.then(() => done(), done);
  }

  /** Gives the function to call when one more thing that the pipeline waits for is over. */
  #newTask() {
    this.#pendingCount++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#pendingCount > 0) return;
      this.#signal?.removeEventListener("abort", this.#abort);
      this.#controller?.abort();
      if (!this.#error) for (const cleanup of this.#cleanups) cleanup();
      nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #fail(error) {
    // A premature close is often only the effect of an error that is heard of later.
    if (!this.#error || isPrematureClose(this.#error)) this.#error = error;
    const streams = [...this.#unfinished];
    this.#unfinished.clear();
    for (const stream of streams) destroy(stream, this.#error);
    this.#controller?.abort();
  }
}

function runPipeline(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw require("internal/web").missingArguments("streams");
  validateAbortSignal(options?.signal, "options.signal");
  return new Pipeline(callback, options?.signal).connect(stages, options?.end !== false);
}

function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, "streams[stream.length - 1]");
  return runPipeline(stages, callback);
}

module.exports = { invalidReturn, pipeline, runPipeline };
