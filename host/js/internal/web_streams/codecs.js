// The web's streams that encode, decode, compress and decompress.
"use strict";

const { invalidArgValue } = require("internal/errors");
const { defineInterface } = require("internal/web");
const { TransformStream } = require("internal/web_streams/transform");

/** The classes of `zlib` that compress and decompress each format. */
const FORMATS = {
  __proto__: null,
  brotli: ["BrotliCompress", "BrotliDecompress"],
  deflate: ["Deflate", "Inflate"],
  "deflate-raw": ["DeflateRaw", "InflateRaw"],
  gzip: ["Gzip", "Gunzip"],
};

class Pair {
  #pair;

  constructor(pair) {
    this.#pair = pair;
  }

  get readable() {
    return this.#pair.readable;
  }

  get writable() {
    return this.#pair.writable;
  }
}

/** `convert` and `finish` give what to put out, which is dropped if it is empty. */
function converter(convert, finish) {
  const put = (controller, output) => output.length > 0 && controller.enqueue(output);
  return new TransformStream({
    transform: (chunk, controller) => put(controller, convert(chunk)),
    flush: (controller) => put(controller, finish()),
  });
}

class TextEncoderStream extends Pair {
  constructor() {
    const encoder = new TextEncoder();
    // The first half of a surrogate pair waits for the next chunk.
    let held = "";
    const encode = (chunk) => {
      const text = `${held}${chunk}`;
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      return encoder.encode(text.slice(0, text.length - held.length));
    };
    super(converter(encode, () => encoder.encode(held)));
  }

  get encoding() {
    return "utf-8";
  }
}

class TextDecoderStream extends Pair {
  #decoder;

  constructor(label = "utf-8", options = undefined) {
    const decoder = new TextDecoder(label, options);
    super(converter((chunk) => decoder.decode(chunk, { stream: true }), () => decoder.decode()));
    this.#decoder = decoder;
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
}

function zlibPair(format, direction) {
  if (!(format in FORMATS)) throw invalidArgValue("format", format);
  const stream = new (require("zlib")[FORMATS[format][direction]])();
  return require("internal/streams/duplex").toWeb(stream);
}

class CompressionStream extends Pair {
  constructor(format) {
    super(zlibPair(format, 0));
  }
}

class DecompressionStream extends Pair {
  constructor(format) {
    super(zlibPair(format, 1));
  }
}

module.exports = { CompressionStream, DecompressionStream, TextDecoderStream, TextEncoderStream };
for (const Class of Object.values(module.exports)) defineInterface(Class, ["readable", "writable"]);
