// Files and folders in each of the three styles, with the codes of their errors.
const fs = require("node:fs");
const fsp = require("node:fs/promises");
const { join } = require("node:path");
const { pipeline } = require("node:stream/promises");
const { Readable } = require("node:stream");

const root = fs.mkdtempSync(join(require("node:os").tmpdir(), "fs test é-"));
process.chdir(root);
process.on("exit", () => fs.rmSync(root, { recursive: true }));

function fails(run) {
  try {
    console.log("no error:", run());
  } catch ({ code, syscall, path, dest, errno, message }) {
    console.log(code, syscall ?? "", errno ?? "", path ?? "", dest ?? "", code.startsWith("ERR") ? "" : message);
  }
}

function synchronous() {
  fs.writeFileSync("a.txt", "héllo");
  fs.appendFileSync("a.txt", Buffer.from([0xff, 10]));
  fs.appendFileSync("a.txt", "4142", "hex");
  console.log(JSON.stringify(fs.readFileSync("a.txt", "utf8")), fs.readFileSync("a.txt", "base64"), fs.readFileSync("a.txt").length);
  console.log(fs.mkdirSync("x/y/z", { recursive: true }), fs.mkdirSync("x/y", { recursive: true }));
  fs.symlinkSync("../a.txt", "x/link");
  fs.copyFileSync("a.txt", "x/y/copy");
  fs.copyFileSync("a.txt", "x/link");
  console.log(fs.statSync("a.txt").size, fs.readdirSync("x", { recursive: true }).sort());
  console.log(fs.readdirSync("x", { withFileTypes: true }).map((it) => `${it.parentPath} ${it.name} ${it.isSymbolicLink()}`));
  console.log(fs.readlinkSync("x/link"), fs.realpathSync("x/link") === join(root, "a.txt"), fs.lstatSync("x/link").isFile());
  fs.chmodSync("a.txt", "640");
  fs.utimesSync("a.txt", 1.5, new Date(86400_123));
  const stats = fs.statSync("a.txt");
  console.log((stats.mode & 0o777).toString(8), stats.atimeMs, stats.mtime, stats instanceof fs.Stats);
  console.log(fs.statSync("a.txt", { bigint: true }).atimeNs, fs.statSync("no", { throwIfNoEntry: false }), fs.existsSync("no"));

  const fd = fs.openSync("b", "w+");
  console.log(fs.writeSync(fd, "0123456789"), fs.writeSync(fd, "ab", 2), fs.writevSync(fd, [Buffer.from("x"), Buffer.from("yz")]));
  const bytes = Buffer.alloc(6, ".");
  console.log(fs.readSync(fd, bytes, 1, 4, 1), String(bytes), fs.readSync(fd, bytes, { position: 11n }), String(bytes));
  fs.ftruncateSync(fd, 3);
  console.log(fs.fstatSync(fd).size);
  fs.closeSync(fd);
  fails(() => fs.closeSync(fd));

  fs.cpSync("x", "copy", { recursive: true, filter: (from) => !from.endsWith("z") });
  console.log(fs.readdirSync("copy", { recursive: true }).sort());
  const odd = Buffer.from([0x6f, 0xe9]);
  fs.writeFileSync(odd, "");
  console.log(fs.readdirSync(".", "latin1").sort());
  fs.unlinkSync(odd);

  fails(() => fs.readFileSync("no"));
  fails(() => fs.readFileSync("x"));
  fails(() => fs.mkdirSync("x"));
  fails(() => fs.mkdirSync("a.txt", { recursive: true }));
  fails(() => fs.rmdirSync("x"));
  fails(() => fs.renameSync("no", "other"));
  fails(() => fs.readdirSync("a.txt"));
  fails(() => fs.openSync("a.txt", "wx"));
  fails(() => fs.copyFileSync("a.txt", "b", fs.constants.COPYFILE_EXCL));
  fails(() => fs.writeFileSync("/dev/full", "x"));
  fails(() => fs.accessSync("no"));
  fails(() => fs.rmSync("no", { force: true }));
  fails(() => fs.readFileSync({}));
  fails(() => fs.readFileSync("a\0"));
  fails(() => fs.readFileSync("a.txt", "ebcdic"));
  fails(() => fs.writeFileSync("a.txt", 5));
  fails(() => fs.openSync("a.txt", "q"));
  fails(() => fs.readSync(0, bytes, 4, 4));
  fails(() => fs.readFile("a.txt"));
  console.log(fs.readFileSync("a.txt").length);
}

async function asynchronous() {
  const viaCallback = (name, ...args) => new Promise((resolve) => fs[name](...args, (...results) => resolve(results)));
  console.log(await viaCallback("writeFile", "c", "text"), await viaCallback("readFile", "c", { encoding: "utf8" }));
  console.log((await viaCallback("stat", "no"))[0].code, await viaCallback("exists", "c"));
  const [, fd] = await viaCallback("open", "c");
  console.log((await viaCallback("read", fd, Buffer.alloc(2), 0, 2, null)).map(String), (await viaCallback("read", fd))[1]);
  fs.close(fd);

  const file = await fsp.open("d", "w+");
  console.log((await file.write("one\ntwo\n")).bytesWritten, (await file.stat()).size);
  console.log((await file.read(Buffer.alloc(3), 0, 3, 4)).buffer.toString());
  await file.close();
  console.log(file.fd, await file.stat().catch((error) => error.code));
  await fsp.writeFile("e", Readable.from(["a", Buffer.from("b")]));
  console.log(await fsp.readFile("e", "utf8"), await fsp.readFile("e", { signal: AbortSignal.abort() }).catch((it) => it.code));
  const names = [];
  for await (const entry of await fsp.opendir("x")) names.push(entry.name);
  console.log(names.sort());

  const events = [];
  const source = fs.createReadStream("d", { start: 1, end: 5, highWaterMark: 2 });
  const target = fs.createWriteStream("f");
  for (const event of ["open", "ready", "end", "close"]) source.on(event, () => events.push(event));
  await pipeline(source, target);
  await new Promise((resolve) => setTimeout(resolve, 20));
  console.log(JSON.stringify(fs.readFileSync("f", "utf8")), events, source.bytesRead, target.bytesWritten, target.closed);
  const failure = (stream) => new Promise((resolve) => stream.on("error", (error) => resolve(error.code)));
  console.log(await failure(fs.createReadStream("no")), await failure(fs.createWriteStream("/dev/full").end("x")));
  const patch = fs.createWriteStream("f", { flags: "r+", start: 1 });
  await new Promise((resolve) => patch.end("XY", resolve));
  console.log(JSON.stringify(await fsp.readFile("f", "utf8")));
}

synchronous();
asynchronous();
