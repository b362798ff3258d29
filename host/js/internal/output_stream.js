// A stream that writes to a descriptor at once, so that nothing is lost when the program exits.
"use strict";

const { handleOf } = require("internal/fs/descriptors");
const Writable = require("internal/streams/writable");
const { writeAll } = require("native/descriptors");

function OutputStream(fd) {
  Writable.call(this, { decodeStrings: false });
  this.fd = fd;
}
Object.setPrototypeOf(OutputStream.prototype, Writable.prototype);
Object.setPrototypeOf(OutputStream, Writable);

OutputStream.prototype._write = function (chunk, encoding, callback) {
  const needsEncoding = typeof chunk === "string" && encoding !== "utf8";
  try {
    writeAll(handleOf(this.fd), needsEncoding ? require("buffer").Buffer.from(chunk, encoding) : chunk);
  } catch (error) {
    if (error.code === "EPIPE") error.message = "write EPIPE";
    callback(error);
    return;
  }
  callback();
};

OutputStream.prototype.ref = function () {
  return this;
};
OutputStream.prototype.unref = OutputStream.prototype.ref;

module.exports = OutputStream;
