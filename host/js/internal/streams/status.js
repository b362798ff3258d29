// Questions about a stream, which may be this library's, a package's, or only an emitter with the right methods.
"use strict";

const isFunction = (value) => typeof value === "function";
const stateOf = (stream) => stream._writableState ?? stream._readableState;

const isIterable = (value) => isFunction(value?.[Symbol.asyncIterator]) || isFunction(value?.[Symbol.iterator]);
const isWebReadable = (value) => isFunction(value?.getReader) && isFunction(value.cancel);
const isWebWritable = (value) => isFunction(value?.getWriter) && isFunction(value.abort);
const isWebPair = (value) => isWebReadable(value?.readable) && isWebWritable(value.writable);

function isStream(value) {
  if (!value) return false;
  return Boolean(stateOf(value)) || (isFunction(value.on) && (isFunction(value.write) || isFunction(value.pipe)));
}

function hasReadableSide(stream) {
  if (!isFunction(stream?.pipe) || !isFunction(stream.on)) return false;
  return !stream._writableState || (Boolean(stream._readableState) && stream._readableState.readable !== false);
}

function hasWritableSide(stream) {
  if (!isFunction(stream?.write) || !isFunction(stream.on)) return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

const hasEnded = (stream) => Boolean(stream._readableState?.endEmitted && !stream._readableState.errored);
const hasFinished = (stream) => Boolean(stream.writableFinished ?? stream._writableState?.finished);
const errorOf = (stream) => stream._writableState?.errored ?? stream._readableState?.errored ?? null;
const webStateOf = (stream) => require("internal/web_streams/shared").controlOf(stream);

function isDestroyed(stream) {
  return isStream(stream) ? Boolean(stream.destroyed || stateOf(stream)?.destroyed) : null;
}

function isReadable(stream) {
  if (isWebReadable(stream)) return webStateOf(stream)?.state === "readable";
  if (typeof stream?.readable !== "boolean") return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

function isWritable(stream) {
  if (isWebWritable(stream)) return webStateOf(stream)?.state === "writable";
  if (typeof stream?.writable !== "boolean") return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded;
}

function isErrored(stream) {
  if (isWebReadable(stream) || isWebWritable(stream)) return webStateOf(stream)?.state === "errored";
  return Boolean(stream && (stream._readableState?.errorEmitted || errorOf(stream)));
}

function isDisturbed(stream) {
  if (isWebReadable(stream)) return Boolean(webStateOf(stream)?.isDisturbed);
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

module.exports = {
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isReadable,
  isStream,
  isWebPair,
  isWebReadable,
  isWebWritable,
  isWritable,
  stateOf,
  webStateOf,
};
