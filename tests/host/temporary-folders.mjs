import fs from "node:fs";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";

let path;
{
  await using folder = await fs.promises.mkdtempDisposable(`${tmpdir()}/outer-`);
  path = folder.path;
  {
    using inner = fs.mkdtempDisposableSync(`${path}/inner-`);
    fs.writeFileSync(`${inner.path}/a`, "é");
    await using file = await fs.promises.open(`${inner.path}/a`);
    console.log(await text(file.readableWebStream()), fs.readdirSync(path).length);
  }
  console.log(fs.readdirSync(path));
}
console.log(fs.existsSync(path));
