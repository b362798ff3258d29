// `Blob` and `File` (the File API). Their bytes are in memory.
"use strict";

const { Buffer } = require("buffer");
const { defineCopier } = require("internal/clone");
const { bufferOver, isAnyArrayBuffer } = require("internal/buffer/bytes");
const { codedError, invalidArgValue } = require("internal/errors");
const { validateObject } = require("internal/validators");
const { defineInterface, requireArguments } = require("internal/web");

/** A type with anything but printable ASCII counts as none. */
const normalizeType = (type) => (/^[ -~]*$/.test(`${type}`) ? `${type}`.toLowerCase() : "");

class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = undefined) {
    if (typeof parts !== "object" || typeof parts?.[Symbol.iterator] !== "function") {
      throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", "Value can not be converted to sequence.");
    }
    validateObject(options ?? {}, "options");
    const { endings = "transparent", type = "" } = options ?? {};
    if (endings !== "transparent" && endings !== "native") throw invalidArgValue("options.endings", endings);
    const bytesOf = (part) => {
      if (part instanceof Blob) return part.#bytes;
      if (ArrayBuffer.isView(part) || isAnyArrayBuffer(part)) return bufferOver(part);
      return Buffer.from(endings === "native" ? `${part}`.replace(/\r\n/g, "\n") : `${part}`);
    };
    this.#bytes = Buffer.concat(Array.from(parts, bytesOf));
    this.#type = normalizeType(type);
  }

  static {
    const copy = (blob) => new Blob([blob], { type: blob.type });
    defineCopier((object) => #bytes in object, copy);
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start, end, type = "") {
    const blob = new Blob([], { type });
    blob.#bytes = this.#bytes.subarray(start, end);
    return blob;
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  async text() {
    return this.#bytes.toString().replace(/^\ufeff/, "");
  }

  stream() {
    return require("stream/web").ReadableStream.from(this.size > 0 ? [new Uint8Array(this.#bytes)] : []);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    requireArguments(arguments.length, "fileBits", "fileName");
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = options?.lastModified === undefined ? Date.now() : +options.lastModified || 0;
  }

  static {
    const copy = (file) => new File([file], file.name, { type: file.type, lastModified: file.lastModified });
    defineCopier((object) => #name in object, copy);
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

defineInterface(Blob, ["size", "type"]);
defineInterface(File, ["size", "type", "name", "lastModified"]);

module.exports = { Blob, File };
