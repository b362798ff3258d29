// Duplex streams that are made of other things: `Duplex.from`, `compose` and `duplexPair`.
"use strict";

const { nextTick } = require("native/scheduling");
const { AbortController } = require("internal/abort");
const { invalidArgType, invalidArgValue } = require("internal/errors");
const Duplex = require("internal/streams/duplex");
const { abortError } = require("internal/streams/errors");
const { destroy, finished } = require("internal/streams/finished");
const { from, isThenable } = require("internal/streams/iteration");
const { invalidReturn, runPipeline } = require("internal/streams/pipeline");
const Readable = require("internal/streams/readable");
const status = require("internal/streams/status");
const { PassThrough } = require("internal/streams/transform");
const Writable = require("internal/streams/writable");

const { hasReadableSide, hasWritableSide, isIterable, isStream } = status;

/**
 * A duplex that writes to `input` and reads from `output`. Either may be missing.
 * It finishes when `completion`, a promise, is fulfilled, or else when `input` finishes.
 */
function join(input, output, completion) {
  const duplex = new Duplex({
    writable: Boolean(input),
    readable: Boolean(output),
    writableObjectMode: input?.writableObjectMode,
    readableObjectMode: output?.readableObjectMode,
  });
  const failOn = (error) => error && duplex.destroy(error);
  completion?.catch(failOn);
  if (input) {
    const inputDone = new Promise((resolve) =>
      finished(input, { readable: false }, (error) => failOn(error) || resolve()),
    );
    duplex._write = (chunk, encoding, callback) => {
      if (input.write(chunk, encoding)) callback();
      else input.once("drain", callback);
    };
    duplex._final = (callback) => {
      input.end();
      (completion ?? inputDone).then(() => nextTick(callback), failOn);
    };
  }
  if (output) {
    finished(output, { writable: false }, failOn);
    output.pause();
    output.on("data", (chunk) => duplex.push(chunk) || output.pause());
    output.on("end", () => duplex.push(null));
    duplex._read = () => output.resume();
  }
  duplex._destroy = (error, callback) => {
    const isComplete = duplex.readableEnded && duplex.writableFinished;
    error ??= isComplete ? null : abortError();
    if (error) for (const stream of [input, output]) destroy(stream, error);
    callback(error);
  };
  return duplex;
}

/** `fn` takes what is written as an async iterable. It gives what is read, or a promise of its end. */
function fromFunction(fn, name) {
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const controller = new AbortController();
  const result = fn(input[Symbol.asyncIterator](), { signal: controller.signal });
  if (isStream(result)) return toDuplex(result, name);
  let duplex;
  if (isIterable(result)) {
    duplex = join(input, Readable.from(result));
  } else if (isThenable(result)) {
    const checkEmpty = (value) => {
      if (value !== undefined && value !== null) throw invalidReturn("nully", "body", value);
    };
    duplex = join(input, undefined, Promise.resolve(result).then(checkEmpty));
  } else {
    throw invalidReturn("Iterable, AsyncIterable or AsyncFunction", name, result);
  }
  return duplex.once("close", () => controller.abort());
}

async function* valueOf(promise) {
  const value = await promise;
  if (value !== undefined && value !== null) yield value;
}

function toDuplex(source, name) {
  if (isStream(source)) {
    if (hasReadableSide(source) && hasWritableSide(source)) return source;
    return hasReadableSide(source) ? join(undefined, source) : join(source, undefined);
  }
  if (status.isWebReadable(source)) return join(undefined, Readable.fromWeb(source));
  if (status.isWebWritable(source)) return join(Writable.fromWeb(source), undefined);
  if (typeof source === "function") return fromFunction(source, name);
  if (source instanceof require("internal/blob").Blob) return toDuplex(source.arrayBuffer(), name);
  if (isIterable(source)) return from(Duplex, source, { writable: false });
  if (typeof source?.readable === "object" || typeof source?.writable === "object") {
    const sideOf = (part) => part && (isStream(part) ? part : toDuplex(part, name));
    return join(sideOf(source.writable), sideOf(source.readable));
  }
  if (isThenable(source)) return from(Duplex, valueOf(source), { writable: false });
  const expected = ["Blob", "ReadableStream", "WritableStream", "Stream", "Iterable", "AsyncIterable", "Function"];
  throw invalidArgType(name, [...expected, "{ readable, writable } pair", "Promise"], source);
}

function compose(...parts) {
  if (parts.length === 0) throw require("internal/web").missingArguments("streams");
  if (parts.length === 1) return toDuplex(parts[0], "body");
  const streams = parts.map((part, index) => {
    const name = `streams[${index}]`;
    const stream = isStream(part) ? part : toDuplex(part, name);
    if (index < parts.length - 1 && !status.isReadable(stream)) throw invalidArgValue(name, part, "must be readable");
    if (index > 0 && !status.isWritable(stream)) throw invalidArgValue(name, part, "must be writable");
    return stream;
  });
  const input = status.isWritable(streams[0]) ? streams[0] : undefined;
  const output = status.isReadable(streams.at(-1)) ? streams.at(-1) : undefined;
  const { promise, resolve, reject } = Promise.withResolvers();
  runPipeline(streams, (error) => (error ? reject(error) : resolve()));
  const duplex = join(input, output, promise);
  if (!input && !output)
    promise.then(
      () => duplex.destroy(),
      () => {},
    );
  return duplex;
}

function duplexPair(options) {
  /** For each side, the callback of the other's write that waits for it to read. */
  const heldWrites = [null, null];
  const sides = [0, 1].map((index) => {
    const otherIndex = 1 - index;
    return new Duplex({
      ...options,
      read() {
        const callback = heldWrites[index];
        heldWrites[index] = null;
        callback?.();
      },
      write(chunk, _encoding, callback) {
        if (chunk.length === 0) return nextTick(callback);
        heldWrites[otherIndex] = callback;
        return sides[otherIndex].push(chunk);
      },
      final(callback) {
        sides[otherIndex].once("end", callback).push(null);
      },
      destroy(error, callback) {
        nextTick(() => (error ? sides[otherIndex].destroy() : sides[otherIndex].push(null)));
        callback(error);
      },
    });
  });
  return sides;
}

module.exports = { compose, duplexPair, toDuplex };
