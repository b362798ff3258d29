// The methods that a readable stream has in common with an array. Each takes the stream first.
"use strict";

const { AbortController, AbortSignal } = require("internal/abort");
const { codedError, outOfRange } = require("internal/errors");
const Queue = require("internal/queue");
const { abortError } = require("internal/streams/errors");
const { addAbortSignal } = require("internal/streams/finished");
const Readable = require("internal/streams/readable");
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require("internal/validators");

/** What a mapping gives for a chunk that is left out. */
const SKIP = Symbol("skip");

function signalOf(options) {
  if (options === undefined || options === null) return undefined;
  validateObject(options, "options");
  validateAbortSignal(options.signal ?? undefined, "options.signal");
  return options.signal ?? undefined;
}

function checkSignal(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** The results of `mapping`, in order. At most `concurrency` calls run at once, and `window` results wait. */
async function* mapConcurrently(stream, mapping, concurrency, window, outerSignal) {
  const controller = new AbortController();
  const signal = AbortSignal.any(outerSignal ? [outerSignal, controller.signal] : [controller.signal]);
  const results = new Queue();
  let running = 0;
  let isExhausted = false;
  let change = Promise.withResolvers();
  const changed = () => {
    change.resolve();
    change = Promise.withResolvers();
  };

  async function run(chunk) {
    running++;
    try {
      return { value: await mapping(chunk, { signal }) };
    } catch (error) {
      return { error };
    } finally {
      running--;
      changed();
    }
  }

  async function feed() {
    try {
      for await (const chunk of stream) {
        checkSignal(signal);
        results.push(run(chunk));
        changed();
        while (!signal.aborted && (running >= concurrency || results.length >= window)) await change.promise;
        checkSignal(signal);
      }
    } catch (error) {
      results.push({ error });
    }
    isExhausted = true;
    changed();
  }

  feed();
  try {
    while (results.length > 0 || !isExhausted) {
      if (results.length === 0) {
        await change.promise;
        continue;
      }
      const result = await results.peek();
      if ("error" in result) throw result.error;
      checkSignal(signal);
      if (result.value !== SKIP) yield result.value;
      results.shift();
      changed();
    }
  } finally {
    controller.abort();
    changed();
  }
}

/** `adapt(result, chunk)` gives the value for each result of the program's function. */
function mapped(stream, fn, options, adapt) {
  validateFunction(fn, "fn");
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const highWaterMark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(concurrency, "options.concurrency", 1);
  validateInteger(highWaterMark, "options.highWaterMark", 0);
  const mapping = adapt ? async (chunk, context) => adapt(await fn(chunk, context), chunk) : fn;
  return mapConcurrently(stream, mapping, concurrency, concurrency + highWaterMark, signal);
}

const keepIfTrue = (result, chunk) => (result ? chunk : SKIP);

/** The first value in an array, which is empty if there is none. */
async function firstOf(values) {
  for await (const value of values) return [value];
  return [];
}

function countOf(number) {
  const count = Number(number) || 0;
  if (count < 0) throw outOfRange("number", ">= 0", count);
  return count;
}

async function* between(stream, start, end, signal) {
  checkSignal(signal);
  let index = 0;
  for await (const chunk of stream) {
    checkSignal(signal);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

async function* flatten(lists) {
  for await (const list of lists) yield* list;
}

async function reduce(stream, reducer, ...rest) {
  validateFunction(reducer, "reducer");
  const signal = signalOf(rest[1]);
  const context = { signal: signal ?? new AbortController().signal };
  let hasTotal = rest.length > 0;
  let [total] = rest;
  for await (const chunk of between(stream, 0, Infinity, signal)) {
    total = hasTotal ? await reducer(total, chunk, context) : chunk;
    hasTotal = true;
  }
  if (hasTotal) return total;
  throw codedError(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
}

async function toArray(stream, options) {
  const signal = signalOf(options);
  const chunks = [];
  for await (const chunk of stream) {
    checkSignal(signal);
    chunks.push(chunk);
  }
  return chunks;
}

function compose(stream, next, options) {
  const signal = signalOf(options);
  const composed = require("internal/streams/compose").compose(stream, next);
  return signal ? addAbortSignal(signal, composed) : composed;
}

module.exports = {
  compose,
  reduce,
  toArray,
  map: (stream, fn, options) => Readable.from(mapped(stream, fn, options)),
  filter: (stream, fn, options) => Readable.from(mapped(stream, fn, options, keepIfTrue)),
  flatMap: (stream, fn, options) => Readable.from(flatten(mapped(stream, fn, options))),
  drop: (stream, count, options) => Readable.from(between(stream, countOf(count), Infinity, signalOf(options))),
  take: (stream, count, options) => Readable.from(between(stream, 0, countOf(count), signalOf(options))),
  find: async (stream, fn, options) => (await firstOf(mapped(stream, fn, options, keepIfTrue)))[0],
  some: async (stream, fn, options) => (await firstOf(mapped(stream, fn, options, keepIfTrue))).length > 0,

  async every(stream, fn, options) {
    const failures = mapped(stream, fn, options, (result, chunk) => keepIfTrue(!result, chunk));
    return (await firstOf(failures)).length === 0;
  },

  async forEach(stream, fn, options) {
    await firstOf(mapped(stream, fn, options, () => SKIP));
  },
};
