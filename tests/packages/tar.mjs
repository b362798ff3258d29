import fs from "node:fs";
import { tmpdir } from "node:os";
import * as tar from "tar";

const root = fs.mkdtempSync(`${tmpdir()}/tar-`);
const long = `${"long-".repeat(30)}é.txt`;
fs.mkdirSync(`${root}/in/folder`, { recursive: true });
fs.mkdirSync(`${root}/out`);
fs.writeFileSync(`${root}/in/folder/${long}`, "fan ".repeat(50_000));
fs.symlinkSync("folder", `${root}/in/link`);
const file = `${root}/a.tgz`;
await tar.create({ file, cwd: `${root}/in`, gzip: true, portable: true, mtime: new Date(1e12) }, ["folder", "link"]);
tar.list({ file, sync: true, onReadEntry: ({ path, type, size }) => console.log(type, path.length, size) });
await tar.extract({ file, cwd: `${root}/out` });
const { size, mtime } = fs.statSync(`${root}/out/link/${long}`);
console.log(size, mtime, fs.readlinkSync(`${root}/out/link`));
fs.rmSync(root, { recursive: true });
