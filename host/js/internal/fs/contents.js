// The synchronous operations on open files, and on whole ones. Each has the name that it has in `fs`, without `Sync`.
"use strict";

const read = require("internal/fs/arguments");
const { add, close, handleOf } = require("internal/fs/descriptors");
const { statsOf } = require("internal/fs/stats");
const { transfer } = require("internal/fs/transfer");
const { validateArray, validateInteger } = require("internal/validators");
const native = require("native/descriptors");
const files = require("native/files");

const openHandle = (path, flags, mode) => files.open(...read.openingOf(path, flags, mode));

/** `file` is a path, or a descriptor, which stays open. */
function withHandle(file, flags, mode, use) {
  if (typeof file === "number") return use(handleOf(file));
  const handle = openHandle(file, flags, mode);
  try {
    return use(handle);
  } finally {
    native.close(handle);
  }
}

/** Stops after the first view that is not filled, or not written whole. */
function transferEach(operation, fd, views, position) {
  validateArray(views, "buffers");
  let total = 0;
  for (const view of views) {
    const count = transfer(operation, fd, view, [0, undefined, typeof position === "number" ? position + total : null]);
    total += count;
    if (count < view.byteLength) break;
  }
  return total;
}

function write(fd, data, ...rest) {
  if (typeof data !== "string") return transfer(native.write, fd, data, rest);
  const [position, encoding] = rest;
  if (typeof position !== "number") return native.writeAll(handleOf(fd), read.dataOf(data, encoding));
  return transfer(native.write, fd, read.bufferClass().from(data, encoding), [0, undefined, position]);
}

function readFile(file, options) {
  const { encoding, flag } = read.optionsOf(options);
  return withHandle(file, flag, undefined, (handle) => {
    if (read.isUtf8(encoding)) return native.readText(handle);
    const { buffer, byteOffset, length } = native.readBytes(handle);
    return read.decodeContents(read.bufferClass().from(buffer, byteOffset, length), encoding);
  });
}

function writeWhole(file, data, options, usualFlag) {
  const { encoding, flag, mode, flush } = read.optionsOf(options);
  const contents = read.dataOf(data, encoding);
  withHandle(file, flag ?? usualFlag, mode, (handle) => {
    native.writeAll(handle, contents);
    if (flush) native.sync(handle);
  });
}

function truncate(file, length = 0) {
  validateInteger(length, "len");
  withHandle(file, "r+", undefined, (handle) => native.truncate(handle, Math.max(length, 0)));
}

module.exports = {
  appendFile: (file, data, options) => writeWhole(file, data, options, "a"),
  close,
  fchmod: (fd, mode) => native.chmod(handleOf(fd), read.modeOf(mode)),
  fchown(fd, uid, gid) {
    read.validateOwner(uid, gid);
    native.chown(handleOf(fd), uid, gid);
  },
  fdatasync: (fd) => native.syncData(handleOf(fd)),
  fstat: (fd, options) => statsOf(native.stat(handleOf(fd)), options),
  fsync: (fd) => native.sync(handleOf(fd)),
  ftruncate: truncate,
  futimes: (fd, atime, mtime) =>
    native.utimes(handleOf(fd), read.secondsOf(atime, "atime"), read.secondsOf(mtime, "mtime")),
  open: (path, flags, mode) => add(openHandle(path, flags, mode)),
  read: (fd, view, ...range) => transfer(native.read, fd, view, range),
  readFile,
  readv: (fd, views, position) => transferEach(native.read, fd, views, position),
  truncate,
  write,
  writeFile: (file, data, options) => writeWhole(file, data, options, "w"),
  writev: (fd, views, position) => transferEach(native.write, fd, views, position),
};
