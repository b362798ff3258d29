// Hashes and HMACs of bytes, and the keys that are derived with them.
"use strict";

const native = require("native/crypto");
const { Buffer } = require("buffer");
const { bufferOver, isAnyArrayBuffer } = require("internal/buffer/bytes");
const { codedError, invalidArgType, unsupported } = require("internal/errors");
const { validateInteger, validateString } = require("internal/validators");

/** Native code gets no more than this many bytes or rounds at once, so that a script can be stopped between. */
const STEP = 65536;
const MAX_SIZE = 2 ** 31 - 1;
const OPENSSL_ONLY = /^(rsa-)?(blake2|ripemd|rmd160|shake|sm3)/i;

/** OpenSSL takes several spellings: "RSA-SHA256", "sha-256" and "sha2-256" are "sha256". */
function findAlgorithm(name) {
  const plain = name
    .toLowerCase()
    .replace(/^rsa-|withrsaencryption$/, "")
    .replace(/^sha2?-/, "sha")
    .replace("/", "-");
  return native.algorithms.indexOf(plain);
}

/** With a key, it is an HMAC. */
function start(name, key) {
  const algorithm = findAlgorithm(name);
  if (algorithm >= 0) return native.start(algorithm, key);
  if (OPENSSL_ONLY.test(name)) throw unsupported(`the hash ${name}`);
  if (key === undefined) throw new Error("Digest method not supported");
  throw codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
}

function absorb(state, bytes) {
  if (bytes.length <= STEP) native.absorb(state, bytes);
  else
    for (let offset = 0; offset < bytes.length; offset += STEP)
      native.absorb(state, bytes.subarray(offset, offset + STEP));
}

/** The digest of all that `state` has had and then `parts`. It leaves `state` as it is. */
function digestOf(state, ...parts) {
  const copy = parts.length === 0 ? state : native.duplicate(state);
  for (const part of parts) absorb(copy, part);
  return bufferOver(native.digest(copy));
}

/** `others` names what else the caller would have taken. */
function bytesOf(data, name, encoding = undefined, others = []) {
  if (typeof data === "string") return Buffer.from(data, Buffer.isEncoding(encoding) ? encoding : undefined);
  if (ArrayBuffer.isView(data) || isAnyArrayBuffer(data)) return bufferOver(data);
  throw invalidArgType(name, ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView", ...others], data);
}

/** Checks the arguments, and gives the function that does the work (RFC 8018, 5.2). */
function preparePbkdf2(password, salt, iterations, length, digest) {
  validateString(digest, "digest");
  const hmac = start(digest, bytesOf(password, "password"));
  const saltBytes = Buffer.from(bytesOf(salt, "salt"));
  validateInteger(iterations, "iterations", 1, MAX_SIZE);
  validateInteger(length, "keylen", 0, MAX_SIZE);
  return () => {
    const key = Buffer.alloc(length);
    const blockNumber = Buffer.alloc(4);
    for (let offset = 0, number = 1; offset < length; number++) {
      blockNumber.writeUInt32BE(number);
      let link = digestOf(hmac, saltBytes, blockNumber);
      const sum = Buffer.from(link);
      for (let left = iterations - 1; left > 0; left -= STEP)
        link = native.stretch(hmac, link, sum, Math.min(left, STEP));
      offset += sum.copy(key, offset);
    }
    return key;
  };
}

/** RFC 5869. It gives an `ArrayBuffer`. */
function hkdf(digest, material, salt, info, length) {
  validateString(digest, "digest");
  validateInteger(length, "length", 0, MAX_SIZE);
  const secret = digestOf(start(digest, bytesOf(salt, "salt")), material);
  if (length > 255 * secret.length) throw codedError(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  const hmac = start(digest, secret);
  const key = Buffer.alloc(length);
  let block = Buffer.alloc(0);
  for (let offset = 0, number = 1; offset < length; number++) {
    block = digestOf(hmac, block, bytesOf(info, "info"), Buffer.of(number));
    offset += block.copy(key, offset);
  }
  return key.buffer;
}

module.exports = { absorb, bytesOf, digestOf, hkdf, preparePbkdf2, start };
