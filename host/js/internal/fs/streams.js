// `fs.ReadStream` and `fs.WriteStream`. Packages call their constructors without `new`, and replace `open`.
"use strict";

const { Buffer } = require("buffer");
const { outOfRange } = require("internal/errors");
const { dataOf, isUtf8, optionsOf, pathOf } = require("internal/fs/arguments");
const { handleOf } = require("internal/fs/descriptors");
const { callBack } = require("internal/fs/later");
const { isPipe } = require("internal/fs/pipes");
const Readable = require("internal/streams/readable");
const Writable = require("internal/streams/writable");
const { validateInteger } = require("internal/validators");
const { writeAll } = require("native/descriptors");

const READ_SIZE = 64 << 10;
const FILE = Symbol("file");

/** The stream's own constructor sees to its signal. */
function streamOptionsOf(options) {
  const signal = options?.signal;
  const { autoClose = true, ...rest } = optionsOf(signal === undefined ? options : { ...options, signal: undefined });
  return { ...rest, signal, autoDestroy: autoClose };
}

function initialize(stream, path, options, usualFlags) {
  const { fd = null, fs, flags = usualFlags, mode = 0o666, start, flush } = options;
  const handle = typeof fd === "object" ? fd : null;
  stream[FILE] = { fs: fs ?? require("fs"), isCustom: fs !== undefined, handle, flush };
  stream.fd = handle === null ? fd : handle.fd;
  if (fd === null) Object.assign(stream, { path: pathOf(path), flags, mode });
  else validateInteger(stream.fd, "fd", 0);
  if (start !== undefined) validateInteger(start, "start", 0);
  stream.start = start;
  stream.pos = start;
}

const shared = {
  _construct(callback) {
    if (this.fd !== null) {
      callback();
    } else if (this.open === undefined) {
      this[FILE].fs.open(this.path, this.flags, this.mode, (error, fd) => {
        if (error) return callback(error);
        this.fd = fd;
        callback();
        this.emit("open", fd);
        this.emit("ready");
      });
    } else {
      openByReplacement(this, callback);
    }
  },

  _destroy(error, callback) {
    const { fs, handle, flush } = this[FILE];
    const fd = this.fd;
    if (fd === null) return callback(error);
    this.fd = null;
    const close = (earlier) => {
      const done = (closeError) => callback(closeError || earlier || error);
      if (handle === null) fs.close(fd, done);
      else handle.close().then(() => done(), done);
    };
    if (flush) fs.fsync(fd, close);
    else close();
  },

  get pending() {
    return this.fd === null;
  },
};

/** A replaced `open` tells its result by emitting `open`, or by destroying the stream. */
function openByReplacement(stream, callback) {
  const finish = () => {
    delete stream.destroy;
    stream.off("open", finish);
    callback();
  };
  stream.once("open", finish);
  stream.destroy = (...args) => {
    delete stream.destroy;
    stream.destroy(...args);
    finish();
    return stream;
  };
  stream.open();
}

function inherit(Class, Base, methods) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(shared));
  Object.assign(Class.prototype, methods);
}

function ReadStream(path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  options = streamOptionsOf(options);
  initialize(this, path, options, "r");
  this.end = options.end ?? Infinity;
  this.bytesRead = 0;
  if (this.end !== Infinity) validateInteger(this.end, "end", 0);
  if (this.start > this.end) throw outOfRange("start", `<= "end" (here: ${this.end})`, this.start);
  Readable.call(this, { ...options, highWaterMark: options.highWaterMark ?? READ_SIZE });
}

inherit(ReadStream, Readable, {
  _read(size) {
    const length = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (length <= 0) return this.push(null);
    this[FILE].fs.read(this.fd, Buffer.allocUnsafeSlow(length), 0, length, this.pos, (error, count, buffer) => {
      if (this.destroyed) return;
      if (error) return this.destroy(error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short chunk must not keep a long buffer alive.
      this.push(count === 0 ? null : count === length ? buffer : Buffer.copyBytesFrom(buffer, 0, count));
    });
  },

  close(callback) {
    if (callback !== undefined) require("stream").finished(this, callback);
    this.destroy();
  },
});

function WriteStream(path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  options = streamOptionsOf(options);
  initialize(this, path, options, "w");
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: false, defaultEncoding: options.encoding ?? undefined });
}

/** Goes through `fs.write`, which may take only a part. */
function writeBytes(stream, bytes, callback) {
  stream[FILE].fs.write(stream.fd, bytes, 0, bytes.length, stream.pos, (error, count) => {
    if (error) return callback(error);
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (count < bytes.length) writeBytes(stream, bytes.subarray(count), callback);
    else callback();
  });
}

const bytesOf = (chunk, encoding) => (typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);

inherit(WriteStream, Writable, {
  _write(chunk, encoding, callback) {
    const isPlain = this.pos === undefined && !this[FILE].isCustom && !(this[FILE].isPipe ??= isPipe(this.fd, true));
    if (!isPlain) return writeBytes(this, bytesOf(chunk, encoding), callback);
    const write = () => void (this.bytesWritten += writeAll(handleOf(this.fd), dataOf(chunk, encoding)));
    callBack(callback, write);
  },

  _writev(chunks, callback) {
    // Lines that are written one by one are encoded together.
    if (chunks.every(({ chunk, encoding }) => typeof chunk === "string" && isUtf8(encoding))) {
      let text = "";
      for (const { chunk } of chunks) text += chunk;
      this._write(text, "utf8", callback);
    } else {
      this._write(Buffer.concat(chunks.map(({ chunk, encoding }) => bytesOf(chunk, encoding))), "buffer", callback);
    }
  },

  close(callback) {
    if (callback !== undefined && this.closed) return require("native/scheduling").nextTick(callback);
    if (callback !== undefined) this.once("close", callback);
    this.once("finish", () => this.destroy());
    if (!this.writableEnded) this.end();
  },
});

module.exports = { ReadStream, WriteStream };
