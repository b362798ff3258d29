import { Readable } from "node:stream";
import { parse } from "csv-parse";
import { parse as parseSync } from "csv-parse/sync";

const chunks = ["\ufeffname,count\r\n\"Zoë, \"\"Z\"\"", "\",3\r\nAl", "an,4.5\r\n"];
for await (const row of Readable.from(chunks).pipe(parse({ bom: true, cast: true, columns: true }))) console.log(row);
try {
  parseSync("a,b\n1,2,3");
} catch (error) {
  console.log(error.code, error.message);
}
