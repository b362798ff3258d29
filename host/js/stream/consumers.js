// `node:stream/consumers`
"use strict";

const { Blob } = require("internal/blob");
const { bufferOver } = require("internal/buffer/bytes");
const { StringDecoder } = require("string_decoder");

async function blob(stream) {
  return new Blob(await Array.fromAsync(stream));
}

async function arrayBuffer(stream) {
  return (await blob(stream)).arrayBuffer();
}

async function buffer(stream) {
  return bufferOver(await arrayBuffer(stream));
}

async function bytes(stream) {
  return new Uint8Array(await arrayBuffer(stream));
}

async function text(stream) {
  const decoder = new StringDecoder();
  let result = "";
  for await (const chunk of stream) result += decoder.write(chunk);
  return (result + decoder.end()).replace(/^\ufeff/, "");
}

async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, bytes, text, json };
