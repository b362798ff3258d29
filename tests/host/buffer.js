const buffer = require("node:buffer");
const { StringDecoder } = require("node:string_decoder");

function show(...actions) {
  for (const action of actions) {
    try {
      const result = action();
      console.log(Buffer.isBuffer(result) ? `<${result.toString("hex")}>` : JSON.stringify(result));
    } catch (error) {
      console.log(error.name, error.code, error.message);
    }
  }
}

for (const encoding of ["utf8", "UTF-16LE", "latin1", "ascii", "hex", "base64", "base64url"]) {
  const bytes = Buffer.from("añ€😀?>\ud800");
  show(() => [bytes.toString(encoding), Buffer.from("6añ€😀", encoding).join(), Buffer.byteLength("6añ=", encoding)]);
  const decoder = new StringDecoder(encoding);
  show(() => [...bytes].map((byte) => decoder.write(Buffer.of(byte))).join("") + decoder.end());
}
for (const text of ["YQ", "YQ==", "Y Q\n=", "YQ==YQ==", "-_+/", "Y", "Y!W*J"]) show(() => Buffer.from(text, "base64"));

const sample = Buffer.from("abcabc");
show(
  () => Buffer.from([1, 257, -1, "2"]),
  () => Buffer.from(new Uint16Array([1, 258])),
  () => Buffer.copyBytesFrom(new Uint16Array([1, 258, 3]), 1, 1),
  () => Buffer.from(new Uint8Array([1, 2, 3]).buffer, 1, 1),
  () => Buffer.from(new ArrayBuffer(2), 3),
  () => Buffer.from(sample.toJSON()),
  () => Buffer.from(new String("ab")),
  () => Buffer.from(5),
  () => Buffer.from("a", "nope"),
  () => Buffer("ab"),
  () => new Buffer(2),
  () => Buffer.alloc(5, "aé"),
  () => Buffer.alloc(3, "zz", "hex"),
  () => Buffer.alloc("1"),
  () => Buffer.alloc(6).fill("0102", 1, 4, "hex"),
  () => Buffer.concat([sample, Uint8Array.of(1)], 9),
  () => Buffer.concat([sample, sample], 8),
  () => Buffer.concat([sample, "a"]),
  () => [sample.indexOf("bc"), sample.indexOf("bc", -3), sample.lastIndexOf("bc"), sample.lastIndexOf("bc", 3)],
  () => [sample.indexOf(99), sample.lastIndexOf(99, -2), sample.indexOf(""), sample.indexOf("", 9), sample.includes("x")],
  () => [sample.indexOf("6263", "hex"), sample.indexOf("ca", 0, 3), sample.lastIndexOf("a", -9)],
  () => sample.indexOf({}),
  () => [sample.compare(Buffer.from("abd")), sample.compare(sample, 0, 3, 3), sample.equals(Buffer.from(sample))],
  () => Buffer.compare(Buffer.alloc(9000, 1), Buffer.alloc(9000, 1).fill(0, 8999)),
  () => [sample.toString("utf8", -1, 2), sample.toString(undefined, 4), sample.utf8Slice(1, 3), `${sample.slice(-2)}`],
  () => sample.map((byte) => byte + 1),
  () => Buffer.from("01020304", "hex").swap16().swap32(),
  () => sample.swap64(),
  () => [Buffer.alloc(4).write("a€€"), Buffer.alloc(4).write("€", 2), Buffer.alloc(3).write("ab", "ucs2")],
  () => Buffer.alloc(4).write("a", 5),
  () => [sample.copy(Buffer.alloc(4), 1, 2), sample.copy(Buffer.alloc(4), 4)],
  () => sample.copy(Buffer.alloc(4), -1),
  () => Buffer.from([0xe2, 0x82, 0x41, 0xff, 0xf0, 0x9f]).toString(),
  () => [buffer.isUtf8(Buffer.of(0xff)), buffer.isAscii(sample), Buffer.isEncoding("Hex"), Buffer.isEncoding("")],
  () => buffer.transcode(Buffer.from("é€"), "utf8", "latin1"),
  () => Buffer.alloc(52).inspect(),
  () => new StringDecoder().end(Buffer.of(0x61, 0xe2, 0x82)),
);

const numbers = Buffer.alloc(8);
const cases = { Int8: -5, UInt16BE: 513, Int16LE: -300, Uint32LE: 2 ** 32 - 2, Int32BE: -7, FloatBE: 1.5, DoubleLE: 0.1 };
for (const [type, value] of Object.entries({ ...cases, BigInt64BE: -2n, BigUInt64LE: 2n ** 63n })) {
  show(() => [numbers[`write${type}`](value), `${numbers[`read${type}`]()}`, numbers.toString("hex")]);
}
show(
  () => [numbers.writeIntBE(-(2 ** 40) - 1, 1, 6), numbers.readIntBE(1, 6), numbers.readUIntLE(1, 5)],
  () => numbers.writeUInt8(256),
  () => numbers.writeInt16LE(-40000),
  () => numbers.readInt32LE(5),
  () => numbers.readInt32LE(0.5),
  () => numbers.readUIntBE(0, 7),
  () => Buffer.alloc(1).readInt16BE(),
);

const file = new File(["é", Uint8Array.of(33), new Blob(["?"])], "a.txt", { type: "Text/Plain", lastModified: 4 });
show(() => [file.size, file.type, file.name, file.lastModified, `${file}`]);
file.slice(-2).text().then(console.log);
