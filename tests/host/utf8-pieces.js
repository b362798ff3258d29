// Long text is converted in pieces, which must not split a character wherever they end.
const { createHash } = require("node:crypto");
const hash = createHash("sha1");
for (const unit of ["é", "€", "😀", "\ud83d", "\ude00a"]) {
  for (let lead = 0; lead < 5; lead++) {
    const text = "a".repeat(lead) + unit.repeat(1500);
    const bytes = Buffer.from(text);
    hash.update(bytes);
    if (bytes.toString() !== text.toWellFormed()) console.log("differs", escape(unit), lead);
  }
}
console.log(hash.digest("hex"));
