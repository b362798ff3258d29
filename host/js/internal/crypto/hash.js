// `Hash` and `Hmac`. Each is a transform stream too, but gets a stream's state only if it is used as one.
"use strict";

const { duplicate } = require("native/crypto");
const { Buffer } = require("buffer");
const { absorb, bytesOf, digestOf, start } = require("internal/crypto/digests");
const { keyBytesOf } = require("internal/crypto/keys");
const { codedError, invalidArgType, unsupported } = require("internal/errors");
const { inherit } = require("internal/streams/base");
const { Transform } = require("internal/streams/transform");
const { validateString } = require("internal/validators");

const STATE = Symbol("state");
const OPTIONS = Symbol("options");
const IS_DONE = Symbol("isDone");

function dataOf(data, name, encoding) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return bytesOf(data, name, encoding);
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView"], data);
}

const encoded = (digest, encoding) => (Buffer.isEncoding(encoding) ? digest.toString(encoding) : digest);

function openStateOf(hash) {
  if (hash[IS_DONE]) throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  return hash[STATE];
}

function initialize(hash, state, options) {
  if (options?.outputLength !== undefined && options.outputLength !== digestOf(state).length) {
    throw unsupported("hashes with a choice of 'outputLength'");
  }
  hash[STATE] = state;
  hash[OPTIONS] = options;
  hash[IS_DONE] = false;
  return hash;
}

function Hash(algorithm, options) {
  validateString(algorithm, "algorithm");
  return initialize(this instanceof Hash ? this : Object.create(Hash.prototype), start(algorithm), options);
}

function Hmac(algorithm, key, options) {
  validateString(algorithm, "hmac");
  const state = start(algorithm, keyBytesOf(key, "key", options?.encoding));
  return initialize(this instanceof Hmac ? this : Object.create(Hmac.prototype), state, options);
}

const STREAM_STATES = ["_readableState", "_writableState"];

function becomeStream(hash) {
  for (const name of STREAM_STATES) Object.defineProperty(hash, name, { writable: true, enumerable: true });
  Transform.call(hash, hash[OPTIONS]);
  return hash;
}

for (const Type of [Hash, Hmac]) {
  inherit(Type, Transform);
  for (const name of STREAM_STATES) {
    Object.defineProperty(Type.prototype, name, {
      get() {
        return this[STATE] && becomeStream(this)[name];
      },
    });
  }
  Object.assign(Type.prototype, {
    update(data, encoding) {
      absorb(openStateOf(this), dataOf(data, "data", encoding));
      return this;
    },

    digest(encoding) {
      const digest = Type === Hmac && this[IS_DONE] ? Buffer.alloc(0) : digestOf(openStateOf(this));
      this[IS_DONE] = true;
      return encoded(digest, encoding);
    },

    _transform(chunk, encoding, callback) {
      this.update(chunk, encoding);
      callback();
    },

    _flush(callback) {
      callback(null, digestOf(this[STATE]));
    },
  });
}

Hash.prototype.copy = function copy(options) {
  return initialize(Object.create(Hash.prototype), duplicate(openStateOf(this)), options);
};

function hash(algorithm, data, options = "hex") {
  const settings = typeof options === "string" ? { outputEncoding: options } : options;
  return new Hash(algorithm, settings).update(dataOf(data, "input")).digest(settings.outputEncoding ?? "hex");
}

module.exports = { Hash, Hmac, hash };
