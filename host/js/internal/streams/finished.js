// Waiting for the end of a stream, and bringing it about.
"use strict";

const { asyncContext, nextTick, setAsyncContext } = require("native/scheduling");
const { Subscriptions } = require("internal/events/waiting");
const { abortError, streamError } = require("internal/streams/errors");
const status = require("internal/streams/status");
const { validateAbortSignal, validateFunction, validateObject } = require("internal/validators");

const { errorOf, hasEnded, hasFinished, hasReadableSide, hasWritableSide, stateOf } = status;

const isWeb = (stream) => status.isWebReadable(stream) || status.isWebWritable(stream);

function validateStream(stream) {
  if (status.isStream(stream) || isWeb(stream)) return;
  throw require("internal/errors").invalidArgType("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
}

/** Calls `report` when the sides that `options` names are done, and perhaps again later. */
function watch(stream, options, subscriptions, report) {
  const awaitsEnd = options.readable ?? hasReadableSide(stream);
  const awaitsFinish = options.writable ?? hasWritableSide(stream);
  const state = stateOf(stream);
  // If the stream will close by itself once these sides are done, that is the time to report.
  const awaitsAll = awaitsEnd === hasReadableSide(stream) && awaitsFinish === hasWritableSide(stream);
  const willClose = awaitsAll && Boolean(state?.autoDestroy && state.emitClose) && state.closed === false;
  let isEnded = hasEnded(stream);
  let isFinished = hasFinished(stream);

  const sideDone = () => {
    if (willClose && !stream.destroyed) return;
    if ((isEnded || !awaitsEnd) && (isFinished || !awaitsFinish)) report();
  };
  const finish = () => {
    isFinished = true;
    sideDone();
  };
  const close = () => {
    const error = errorOf(stream);
    const writing = stream._writableState;
    const hasWrittenAll =
      isFinished || hasFinished(stream) || (writing?.ended && writing.length === 0 && writing.prefinished);
    const isCutShort =
      (awaitsEnd && !isEnded && hasReadableSide(stream) && !hasEnded(stream)) || (awaitsFinish && !hasWrittenAll);
    if (error && error !== true) report(error);
    else if (isCutShort) report(streamError("ERR_STREAM_PREMATURE_CLOSE"));
    else report();
  };

  subscriptions.add(stream, "end", () => {
    isEnded = true;
    sideDone();
  });
  subscriptions.add(stream, "finish", finish);
  if (awaitsFinish && !stream._writableState) {
    // The oldest writable streams have no `finish`.
    for (const type of ["end", "close"]) subscriptions.add(stream, type, () => stream.writable || finish());
  }
  if (options.error !== false) subscriptions.add(stream, "error", report);
  subscriptions.add(stream, "close", close);

  const isReadingOver = !awaitsEnd || isEnded || status.isReadable(stream) === false;
  const isWritingOver = !awaitsFinish || isFinished || (status.isWritable(stream) === false && !stream.writableEnded);
  if (state?.closed || (!willClose && (state?.errorEmitted || (isReadingOver && isWritingOver)))) nextTick(close);
}

/** Gives a function that removes the listeners. */
function finished(stream, options, callback) {
  if (callback === undefined && typeof options === "function") [options, callback] = [{}, options];
  options ??= {};
  validateObject(options, "options");
  validateFunction(callback, "callback");
  const { signal } = options;
  validateAbortSignal(signal, "options.signal");
  validateStream(stream);

  const context = asyncContext();
  const subscriptions = new Subscriptions();
  let isOver = false;
  const report = (...outcome) => {
    if (isOver) return;
    isOver = true;
    signal?.removeEventListener("abort", abort);
    const outerContext = asyncContext();
    setAsyncContext(context);
    try {
      callback.apply(stream, outcome);
    } finally {
      setAsyncContext(outerContext);
    }
  };
  const abort = () => {
    subscriptions.clear();
    report(abortError(signal));
  };

  if (isWeb(stream))
    status.webStateOf(stream).closed.promise.then(
      () => nextTick(report),
      (error) => nextTick(report, error),
    );
  else watch(stream, options, subscriptions, report);
  if (signal?.aborted) nextTick(abort);
  else signal?.addEventListener("abort", abort);

  return () => {
    isOver = true;
    signal?.removeEventListener("abort", abort);
    subscriptions.clear();
  };
}

/** Destroys any kind of stream. One that is cut short with no error gets an `AbortError`. */
function destroy(stream, error) {
  if (!stream || status.isDestroyed(stream)) return;
  if (!error && (status.isReadable(stream) || status.isWritable(stream))) error = abortError();
  if (typeof stream.destroy === "function") stream.destroy(error);
  else if (typeof stream.close === "function") stream.close();
  else nextTick(() => (error ? stream.emit("error", error) : stream.emit("close")));
}

function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, "signal");
  validateStream(stream);
  const abort = () => {
    if (isWeb(stream)) status.webStateOf(stream).fail(abortError(signal));
    else stream.destroy(abortError(signal));
  };
  if (signal.aborted) {
    abort();
  } else {
    signal.addEventListener("abort", abort);
    finished(stream, () => signal.removeEventListener("abort", abort));
  }
  return stream;
}

module.exports = { addAbortSignal, destroy, finished };
