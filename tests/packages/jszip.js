const { createHash } = require("crypto");
const { buffer } = require("stream/consumers");
const { PassThrough } = require("stream");
const JSZip = require("jszip");

async function main() {
  const zip = new JSZip();
  const options = { date: new Date(Date.UTC(2020, 1, 2)), createFolders: false };
  zip.file("notes/é.txt", "fan ".repeat(500), options).file("bytes", Buffer.of(0, 255), options);
  const archive = await buffer(zip.generateNodeStream({ compression: "DEFLATE" }).pipe(new PassThrough()));
  console.log(archive.length, createHash("sha1").update(archive).digest("hex"));
  const read = await JSZip.loadAsync(archive, { checkCRC32: true });
  console.log(Object.keys(read.files), (await read.file("notes/é.txt").async("string")).length);
  console.log(await read.file("bytes").async("nodebuffer"));
}

main();
