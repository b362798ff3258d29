const zlib = require("node:zlib");
const { Readable } = require("node:stream");
const { buffer } = require("node:stream/consumers");
const { promisify } = require("node:util");

const { constants } = zlib;
const text = Buffer.from(Array.from({ length: 30000 }, (_, i) => (i * i) % 9973).join());
const PAIRS = [
  ["gzip", "gunzip"],
  ["gzip", "unzip"],
  ["deflate", "inflate"],
  ["deflate", "unzip"],
  ["deflateRaw", "inflateRaw"],
  ["brotliCompress", "brotliDecompress"],
];
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };

function attempt(label, fn) {
  try {
    console.log(label, String(fn()));
  } catch (error) {
    console.log(label, error.name, error.code, error.errno, error.message);
  }
}

const streamOf = (verb, options) => zlib[`create${verb[0].toUpperCase()}${verb.slice(1)}`](options);

function* pieces(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

console.log(String(zlib.gunzipSync(Buffer.from("H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==", "base64"))));
console.log(String(zlib.brotliDecompressSync(Buffer.from("CwKAaGVsbG8D", "base64"))));
console.log(zlib.gzipSync("").toString("hex"), zlib.crc32("hello"), zlib.crc32("lo", zlib.crc32("hel")));
console.log(zlib.deflateSync("abc", { level: 0 }).toString("hex"), zlib.Z_FINISH, zlib.codes[-3]);
console.log(constants.BROTLI_PARAM_NDIRECT, constants.BROTLI_DECODER_ERROR_UNREACHABLE, constants.UNZIP);
for (const options of [{ windowBits: 8 }, { memLevel: 1 }, { strategy: 2 }, { level: 9 }, { chunkSize: 64 }]) {
  console.log(options, zlib.inflateSync(zlib.deflateSync(text, options), { chunkSize: 1 << 20 }).equals(text));
}

const member = zlib.gzipSync("one");
const dictionary = Buffer.from("a dictionary");
const withDictionary = zlib.deflateSync("a dictionary!", { dictionary });
attempt("members", () => zlib.unzipSync(Buffer.concat([member, member, Buffer.alloc(3)])));
attempt("junk after gzip", () => zlib.gunzipSync(Buffer.concat([member, Buffer.from("junk")])));
attempt("junk after deflate", () => zlib.inflateSync(Buffer.concat([zlib.deflateSync("x"), Buffer.from("junk")])));
attempt("empty", () => zlib.gunzipSync(Buffer.alloc(0)));
attempt("cut", () => zlib.gunzipSync(member.subarray(0, -2)));
attempt("cut on purpose", () => zlib.gunzipSync(member.subarray(0, -2), { finishFlush: constants.Z_SYNC_FLUSH }));
attempt("checksum", () => zlib.gunzipSync(member.with(-5, 0)));
attempt("not brotli", () => zlib.brotliDecompressSync("hello world"));
attempt("cut brotli", () => zlib.brotliDecompressSync(zlib.brotliCompressSync("hello").subarray(0, 4)));
attempt("dictionary", () => zlib.inflateSync(withDictionary, { dictionary }));
attempt("raw dictionary", () => zlib.inflateRawSync(zlib.deflateRawSync(dictionary, { dictionary }), { dictionary }));
attempt("no dictionary", () => zlib.inflateSync(withDictionary));
attempt("other dictionary", () => zlib.inflateSync(withDictionary, { dictionary: member }));
attempt("limit", () => zlib.gunzipSync(member, { maxOutputLength: 2 }));
attempt("info", () => zlib.gunzipSync(member, { info: true }).engine.bytesWritten);
attempt("type", () => zlib.gzipSync(1));
attempt("level", () => zlib.gzipSync("", { level: 11 }));
attempt("chunkSize", () => zlib.gzipSync("", { chunkSize: 1 }));
attempt("parameter", () => zlib.brotliCompressSync("", { params: { 99: 1 } }));

// This is how minizlib compresses a stream synchronously.
const engine = new zlib.Gzip({});
const handle = Object.assign(engine._handle, { close() {} });
const parts = [constants.Z_NO_FLUSH, constants.Z_FINISH].map((flush) => {
  engine._handle = handle;
  return Buffer.from(engine._processChunk(Buffer.from("part"), flush));
});
console.log(String(zlib.gunzipSync(Buffer.concat(parts))));

async function main() {
  for (const [pack, unpack] of PAIRS) {
    const atOnce = zlib[`${unpack}Sync`](zlib[`${pack}Sync`](text, QUICK));
    const later = await promisify(zlib[unpack])(await promisify(zlib[pack])(text, QUICK));
    const packed = Readable.from(pieces(text, 5000)).pipe(streamOf(pack, { ...QUICK, chunkSize: 999 }));
    const streamed = await buffer(packed.pipe(streamOf(unpack)));
    console.log(pack, unpack, atOnce.equals(text), later.equals(text), streamed.equals(text));
  }
  await promisify(zlib.inflate)("nonsense").catch((error) => console.log(error.code, error.message));
  await buffer(zlib.createGunzip().end(member.subarray(0, 12))).catch((error) => console.log(error.code));
  console.log(String(await buffer(Readable.from(pieces(Buffer.concat([member, member]), 1)).pipe(zlib.createGunzip()))));

  const deflate = zlib.createDeflate();
  deflate.write("flushed");
  await new Promise((resolve) => deflate.flush(resolve));
  const start = deflate.read(deflate.readableLength);
  console.log(String(zlib.inflateSync(start, { finishFlush: constants.Z_SYNC_FLUSH })));
  await new Promise((resolve) => deflate.params(0, constants.Z_DEFAULT_STRATEGY, resolve));
  const rest = await buffer(deflate.end("z".repeat(1000)));
  console.log(rest.length > 1000, zlib.inflateSync(Buffer.concat([start, rest])).length, deflate.bytesWritten);

  const unread = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(4 << 20)));
  await new Promise((resolve) => setTimeout(resolve, 50));
  console.log("waits for its reader", unread.readableLength < 1 << 20, (await buffer(unread)).length);
}
main();
