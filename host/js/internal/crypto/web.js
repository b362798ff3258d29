// The global `crypto` (Web Cryptography): random values and digests.
"use strict";

const { fillRandomly } = require("native/crypto");
const { bufferOver, isAnyArrayBuffer, isTypedArray } = require("internal/buffer/bytes");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");

const MAX_RANDOM_BYTES = 65536;
const ABSENT_OPERATIONS =
  "decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey";

const errors = () => require("internal/errors");
const domException = (message, name) => new (require("internal/dom_exception").DOMException)(message, name);

class SubtleCrypto {
  constructor(key = undefined) {
    requireInternal(key);
  }

  async digest(algorithm, data) {
    const name = `${algorithm?.name ?? algorithm}`;
    if (!ArrayBuffer.isView(data) && !isAnyArrayBuffer(data)) {
      throw errors().invalidArgType("data", ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], data);
    }
    if (!/^SHA(-1|3?-(256|384|512))$/i.test(name))
      throw domException("Unrecognized algorithm name", "NotSupportedError");
    const { digestOf, start } = require("internal/crypto/digests");
    return digestOf(start(name), bufferOver(data)).buffer;
  }
}

for (const name of ABSENT_OPERATIONS.split(" ")) {
  SubtleCrypto.prototype[name] = () => Promise.reject(errors().unsupported(`crypto.subtle.${name}`));
}

class Crypto {
  #subtle = new SubtleCrypto(INTERNAL);

  constructor(key = undefined) {
    requireInternal(key);
  }

  get subtle() {
    return this.#subtle;
  }

  getRandomValues(array) {
    if (!isTypedArray(array) || array[Symbol.toStringTag].startsWith("Float")) {
      throw domException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > MAX_RANDOM_BYTES)
      throw domException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    fillRandomly(array);
    return array;
  }

  randomUUID() {
    return require("internal/crypto/random").randomUUID();
  }
}

defineInterface(Crypto);
defineInterface(SubtleCrypto);

module.exports = { Crypto, SubtleCrypto, crypto: new Crypto(INTERNAL) };
