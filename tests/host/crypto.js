const crypto = require("node:crypto");
const { Readable } = require("node:stream");
const { text } = require("node:stream/consumers");
const { promisify, types } = require("node:util");

function attempt(fn) {
  try {
    console.log(fn());
  } catch (error) {
    console.log(error.name, error.message);
  }
}

const hex = (bytes) => Buffer.from(bytes).toString("hex");

for (const name of "md5 sha1 SHA224 RSA-SHA256 sha-384 sha512 sha512-256 sha3-256".split(" ")) {
  console.log(name, crypto.hash(name, "fan", "base64"), crypto.createHmac(name, "key").update("jet").digest("base64url"));
}
const hash = crypto.createHash("sha1").update("6661", "hex");
console.log(hash.copy().update(Buffer.alloc(200000, 1)).digest("hex"), hash.update("n").digest());
attempt(() => hash.digest());
attempt(() => crypto.createHash("none"));
attempt(() => crypto.createHmac("none", "key"));
attempt(() => crypto.createHash("md5").update(1));

const key = crypto.createSecretKey("secret", "utf8");
console.log(key.type, key.symmetricKeySize, key.export({ format: "jwk" }), types.isKeyObject(key), types.isKeyObject({}));
console.log(crypto.createHmac("sha1", key).digest("hex"));
console.log(hex(crypto.pbkdf2Sync("word", "salt", 100, 30, "sha1")), hex(crypto.hkdfSync("sha256", key, "s", "i", 40)));
console.log(crypto.timingSafeEqual(Buffer.of(1), Buffer.of(1)), crypto.timingSafeEqual(Buffer.of(1), Buffer.of(2)));
attempt(() => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()));

const filled = crypto.randomFillSync(Buffer.alloc(48), 16, 16);
console.log([0, 16, 32].map((start) => filled.subarray(start, start + 16).some(Boolean)));
console.log([...new Set(Array.from({ length: 200 }, () => crypto.randomInt(1, 4)))].sort());
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(globalThis.crypto.randomUUID()));
console.log(globalThis.crypto === crypto.webcrypto, crypto.getRandomValues(new Uint32Array(4)).some(Boolean));
attempt(() => crypto.getRandomValues(new Float32Array(1)));
attempt(() => crypto.randomBytes(-1));

async function main() {
  console.log(await text(Readable.from(["f", "an"]).pipe(crypto.createHash("md5").setEncoding("hex"))));
  console.log(hex(await crypto.subtle.digest("SHA-256", Buffer.from("fan"))));
  console.log((await promisify(crypto.randomBytes)(5)).length, hex(await promisify(crypto.pbkdf2)("a", "b", 2, 4, "md5")));
}
main();
