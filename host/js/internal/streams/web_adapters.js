// Node's streams from the web's, and the web's from Node's.
"use strict";

const { nextTick } = require("native/scheduling");
const { Buffer } = require("buffer");
const { invalidArgType } = require("internal/errors");
const Duplex = require("internal/streams/duplex");
const { abortError } = require("internal/streams/errors");
const { destroy, finished } = require("internal/streams/finished");
const Readable = require("internal/streams/readable");
const status = require("internal/streams/status");
const Writable = require("internal/streams/writable");
const { ignore } = require("internal/web_streams/shared");
const { ReadableStream, WritableStream } = require("stream/web");

/** What the callback throws must not become a rejection. */
function callBack(promise, callback) {
  promise.then(
    () => nextTick(callback),
    (error) => nextTick(callback, error ?? abortError()),
  );
}

/** `readable` and `writable` are the web's streams, and either may be missing. */
function fromWeb(Type, readable, writable, options) {
  const reader = readable?.getReader();
  const writer = writable?.getWriter();
  const fail = (error) => stream.destroy(error ?? abortError());
  const stream = new Type({
    ...options,
    read: () => reader.read().then(({ value, done }) => stream.push(done ? null : value), fail),
    write: (chunk, _encoding, callback) => callBack(writer.write(chunk), callback),
    final: (callback) => callBack(writer.close(), callback),
    destroy(error, callback) {
      const ends = [reader?.cancel(error), error ? writer?.abort(error) : writer?.close()];
      callBack(Promise.allSettled(ends), () => callback(error));
    },
  });
  reader?.closed.catch(fail);
  writer?.closed.catch(fail);
  return stream;
}

function readableFromWeb(stream, options) {
  if (!status.isWebReadable(stream)) throw invalidArgType("readableStream", "ReadableStream", stream);
  return fromWeb(Readable, stream, undefined, options);
}

function writableFromWeb(stream, options) {
  if (!status.isWebWritable(stream)) throw invalidArgType("writableStream", "WritableStream", stream);
  return fromWeb(Writable, undefined, stream, options);
}

function duplexFromWeb(pair, options) {
  if (!status.isWebPair(pair)) throw invalidArgType("pair", "a { readable, writable } pair", pair);
  return fromWeb(Duplex, pair.readable, pair.writable, { allowHalfOpen: false, ...options });
}

const asAbort = (error) => (error.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError() : error);

function readableToWeb(stream, { strategy, type } = {}) {
  if (!status.hasReadableSide(stream)) throw invalidArgType("streamReadable", "stream.Readable", stream);
  let isCancelled = false;
  const source = {
    type,
    start(controller) {
      stream.pause().on("error", ignore);
      stream.on("data", (chunk) => {
        if (isCancelled) return;
        controller.enqueue(Buffer.isBuffer(chunk) && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
      finished(stream, { writable: false }, (error) => {
        if (error) controller.error(asAbort(error));
        else if (!isCancelled) controller.close();
      });
    },
    pull: () => void stream.resume(),
    cancel(reason) {
      isCancelled = true;
      destroy(stream, reason);
    },
  };
  const size = stream.readableObjectMode || type !== undefined ? undefined : (chunk) => chunk.length;
  return new ReadableStream(source, strategy ?? { highWaterMark: stream.readableHighWaterMark, size });
}

function writableToWeb(stream) {
  if (!status.hasWritableSide(stream)) throw invalidArgType("streamWritable", "stream.Writable", stream);
  const end = Promise.withResolvers();
  let drained;
  const sink = {
    start(controller) {
      stream.on("error", ignore).on("drain", () => drained?.resolve());
      finished(stream, { readable: false }, (error) => (error ? end.reject(asAbort(error)) : end.resolve()));
      end.promise.catch((error) => {
        drained?.reject(error);
        controller.error(error);
      });
    },
    write(chunk) {
      if (stream.write(chunk instanceof ArrayBuffer && !stream.writableObjectMode ? Buffer.from(chunk) : chunk)) return;
      drained = Promise.withResolvers();
      return drained.promise;
    },
    close() {
      stream.end();
      return end.promise;
    },
    abort: (reason) => destroy(stream, reason),
  };
  const size = stream.writableObjectMode ? undefined : (chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
  return new WritableStream(sink, { highWaterMark: stream.writableHighWaterMark, size });
}

module.exports = { duplexFromWeb, readableFromWeb, readableToWeb, writableFromWeb, writableToWeb };
