"use strict";

/** The class and the message of each code. A `%` stands for a method's name. */
const ERRORS = {
  ERR_METHOD_NOT_IMPLEMENTED: [Error, "The % method is not implemented"],
  ERR_MULTIPLE_CALLBACK: [Error, "Callback called multiple times"],
  ERR_STREAM_ALREADY_FINISHED: [Error, "Cannot call % after a stream was finished"],
  ERR_STREAM_CANNOT_PIPE: [Error, "Cannot pipe, not readable"],
  ERR_STREAM_DESTROYED: [Error, "Cannot call % after a stream was destroyed"],
  ERR_STREAM_NULL_VALUES: [TypeError, "May not write null values to stream"],
  ERR_STREAM_PREMATURE_CLOSE: [Error, "Premature close"],
  ERR_STREAM_PUSH_AFTER_EOF: [Error, "stream.push() after EOF"],
  ERR_STREAM_UNABLE_TO_PIPE: [Error, "Cannot pipe to a closed or destroyed stream"],
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: [Error, "stream.unshift() after end event"],
  ERR_STREAM_WRITE_AFTER_END: [Error, "write after end"],
};

function streamError(code, method) {
  const [Type, message] = ERRORS[code];
  return require("internal/errors").codedError(Type, code, message.replace("%", method));
}

function invalidChunk(chunk) {
  return require("internal/errors").invalidArgType("chunk", ["string", "Buffer", "TypedArray", "DataView"], chunk);
}

/** `signal` is the one that was aborted, if any was. */
function abortError(signal) {
  const { AbortError } = require("internal/errors");
  return new AbortError(undefined, signal && { cause: signal.reason });
}

module.exports = { abortError, invalidChunk, streamError };
