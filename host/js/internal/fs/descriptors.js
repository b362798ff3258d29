// The numbers of the files that this engine has open. Any other number is a closed file, whatever the process has.
"use strict";

const { validateInteger } = require("internal/validators");
const native = require("native/descriptors");

const handles = new Map();

function handleOf(fd) {
  const handle = handles.get(fd);
  if (handle !== undefined) return handle;
  validateInteger(fd, "fd", 0, 2 ** 31 - 1);
  if (fd > 2) return native.closed();
  handles.set(fd, native.standard(fd));
  return handles.get(fd);
}

function add(handle) {
  const fd = native.numberOf(handle);
  handles.set(fd, handle);
  return fd;
}

function close(fd) {
  native.close(handleOf(fd));
  if (fd > 2) handles.delete(fd);
}

module.exports = { add, close, handleOf };
