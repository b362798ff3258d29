// `process.stdin`, `process.stdout` and `process.stderr`.
"use strict";

const native = require("native/process");

const streams = [];

/** Makes the stream of a descriptor that is open. */
function systemStream(fd) {
  const isTerminal = require("native/terminal").isTerminal(require("internal/fs/descriptors").handleOf(fd));
  if (isTerminal) return new (require("tty")[fd === 0 ? "ReadStream" : "WriteStream"])(fd);
  return new (require(fd === 0 ? "internal/input_stream" : "internal/output_stream"))(fd);
}

/** The console takes whole lines, so the rest waits for its end, or for that of the running job. */
function consoleStream(isError) {
  const Writable = require("internal/streams/writable");
  const decoder = new (require("string_decoder").StringDecoder)();
  let rest = "";
  const flush = () => {
    if (rest !== "") native.log(rest, isError);
    rest = "";
  };
  return new Writable({
    write(chunk, _encoding, callback) {
      const text = decoder.write(chunk);
      const end = text.lastIndexOf("\n");
      if (end >= 0) {
        native.log(rest + text.slice(0, end), isError);
        rest = "";
      }
      if (rest === "" && end + 1 < text.length) require("native/scheduling").nextTick(flush);
      rest += text.slice(end + 1);
      callback();
    },
  });
}

function input() {
  return (streams[0] ??= native.hasProcess ? systemStream(0) : require("stream").Readable.from([]));
}

function output(fd) {
  if (streams[fd] === undefined) {
    streams[fd] = native.hasProcess ? systemStream(fd) : consoleStream(fd === 2);
    streams[fd]._isStdio = true;
    native.redirectConsole(writeMessage);
  }
  return streams[fd];
}

/** `console` goes through a stream only if the program could tell: it has replaced `write`, or listens for errors. */
function writeMessage(message, isError) {
  const stream = streams[isError ? 2 : 1];
  const isWatched = stream !== undefined && (Object.hasOwn(stream, "write") || stream.listenerCount("error") > 0);
  if (isWatched || stream?.writableCorked) stream.write(`${message}\n`);
  else native.log(message, isError);
}

module.exports = { input, output };
