// `node:crypto`: hashes and random values. There are no ciphers, signatures or asymmetric keys.
"use strict";

const native = require("native/crypto");
const { setTimer } = require("native/scheduling");
const { isAnyArrayBuffer } = require("internal/buffer/bytes");
const { hkdf, preparePbkdf2 } = require("internal/crypto/digests");
const { Hash, Hmac, hash } = require("internal/crypto/hash");
const { KeyObject, createSecretKey, keyBytesOf } = require("internal/crypto/keys");
const random = require("internal/crypto/random");
const { crypto: webcrypto } = require("internal/crypto/web");
const { codedError, invalidArgType } = require("internal/errors");
const lacking = require("internal/util/lacking");
const { validateFunction } = require("internal/validators");

const ABSENT = `
  Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Sign Verify X509Certificate argon2 argon2Sync
  checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman createDiffieHellmanGroup createECDH
  createPrivateKey createPublicKey createSign createVerify diffieHellman generateKey generateKeyPair generateKeyPairSync
  generateKeySync generatePrime generatePrimeSync getCipherInfo getDiffieHellman privateDecrypt privateEncrypt
  publicDecrypt publicEncrypt scrypt scryptSync setEngine setFips sign verify createMac decapsulate encapsulate getMacs
  parsePKCS12 secureHeapUsed`;

function callBackWith(work, callback) {
  validateFunction(callback, "callback");
  setTimer(0, () => callback(null, work()));
}

function hkdfSync(digest, key, salt, info, length) {
  return hkdf(digest, keyBytesOf(key, "ikm"), salt, info, length);
}

function timingSafeEqual(buf1, buf2) {
  for (const [name, value] of Object.entries({ buf1, buf2 })) {
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) continue;
    throw invalidArgType(name, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
  }
  if (buf1.byteLength === buf2.byteLength) return native.areEqual(buf1, buf2);
  throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
}

module.exports = {
  Hash,
  Hmac,
  KeyObject,
  constants: {},
  createHash: (algorithm, options) => new Hash(algorithm, options),
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
  createSecretKey,
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  getHashes: () => [...native.algorithms],
  getRandomValues: (array) => webcrypto.getRandomValues(array),
  hash,
  hkdf(digest, key, salt, info, length, callback) {
    const derived = hkdfSync(digest, key, salt, info, length);
    callBackWith(() => derived, callback);
  },
  hkdfSync,
  pbkdf2: (...args) => callBackWith(preparePbkdf2(...args), args[5]),
  pbkdf2Sync: (...args) => preparePbkdf2(...args)(),
  pseudoRandomBytes: random.randomBytes,
  ...random,
  subtle: webcrypto.subtle,
  timingSafeEqual,
  webcrypto,
  ...lacking("crypto", ABSENT),
};
