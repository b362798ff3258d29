const { Readable } = require("stream");
const iconv = require("iconv-lite");

for (const [encoding, text] of [["shift_jis", "日本語"], ["koi8-r", "Привет"], ["utf-16be", "a😀"], ["utf-7", "£1"]]) {
  const bytes = iconv.encode(text, encoding);
  console.log(bytes, iconv.decode(bytes, encoding));
}
const bytes = [...iconv.encode("你好，世界", "gb18030")].map((byte) => Buffer.of(byte));
Readable.from(bytes).pipe(iconv.decodeStream("gb18030")).collect((error, text) => console.log(error, text));
