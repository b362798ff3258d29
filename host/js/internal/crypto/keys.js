// `KeyObject`, for secret keys only.
"use strict";

const { areEqual } = require("native/crypto");
const { Buffer } = require("buffer");
const { bytesOf } = require("internal/crypto/digests");
const { invalidArgType, invalidArgValue } = require("internal/errors");
const { INTERNAL, defineHidden, requireInternal } = require("internal/web");

let isKeyObject;
let keyBytesOf;

class KeyObject {
  #bytes;

  constructor(key = undefined, bytes = undefined) {
    requireInternal(key);
    this.#bytes = bytes;
  }

  static {
    isKeyObject = (value) => #bytes in Object(value);
    keyBytesOf = (key, name, encoding) =>
      key instanceof KeyObject ? key.#bytes : bytesOf(key, name, encoding, ["KeyObject", "CryptoKey"]);
  }

  get type() {
    return "secret";
  }

  get symmetricKeySize() {
    return this.#bytes.length;
  }

  export({ format = "buffer" } = {}) {
    if (format === "buffer") return Buffer.from(this.#bytes);
    if (format === "jwk") return { kty: "oct", k: this.#bytes.toString("base64url") };
    throw invalidArgValue("options.format", format, "must be one of: undefined, 'buffer', 'jwk'");
  }

  equals(other) {
    if (!(other instanceof KeyObject)) throw invalidArgType("otherKeyObject", "KeyObject", other);
    return this.#bytes.length === other.#bytes.length && areEqual(this.#bytes, other.#bytes);
  }
}
defineHidden(KeyObject.prototype, Symbol.toStringTag, "KeyObject");

function createSecretKey(key, encoding) {
  return new KeyObject(INTERNAL, Buffer.from(bytesOf(key, "key", encoding)));
}

module.exports = { KeyObject, createSecretKey, isKeyObject, keyBytesOf };
