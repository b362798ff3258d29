import { tmpdir } from "node:os";
import fs from "fs-extra";

const root = await fs.mkdtemp(`${tmpdir()}/fs-extra-`);
await fs.outputJson(`${root}/a/b/c.json`, { kept: [1, 2] }, { spaces: 1 });
await fs.ensureSymlink(`${root}/a/b/c.json`, `${root}/a/link`);
await fs.copy(`${root}/a`, `${root}/copy`, { preserveTimestamps: true });
fs.moveSync(`${root}/copy/b`, `${root}/moved`);
await fs.emptyDir(`${root}/a`);
console.log(await fs.readJson(`${root}/moved/c.json`), fs.readdirSync(root, { recursive: true }).sort());
await fs.readJson(`${root}/copy/link`).catch((error) => console.log(error.code, error.syscall));
await fs.remove(root);
console.log(await fs.pathExists(root));
