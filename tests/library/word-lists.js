// A long list of alternatives still prefers the earliest, in the matcher and once the pattern is compiled.
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const word = (letters, longest) => Array.from({ length: random(longest + 1) }, () => letters[random(letters.length)]).join("");
let checked = 0;
for (let round = 0; round < 40; round++) {
  const letters = round % 2 ? ["a", "b", "B", "€"] : ["a", "b", "c", "A", "[ab]", "[bc]", ".", "a?", "\\b"];
  const choices = Array.from({ length: 24 + random(150) }, () => letters[random(4)] + word(letters, 3));
  const flags = ["", "i", "iu"][round % 3];
  const [before, after] = [["", ""], ["", "(?=c)"], ["(?<=(", "))"]][round % 5 % 3];
  const list = new RegExp(`${before}(?:${choices.join("|")})${after}`, flags + "y");
  const each = choices.map((choice) => new RegExp(before + choice + after, flags + "y"));
  const subject = word([..."aabbcAB€ "], 1500);
  for (let at = 0; at < subject.length; at++, checked++) {
    const find = (pattern) => ((pattern.lastIndex = at), pattern.exec(subject)?.join());
    const expected = each.values().map(find).find((found) => found !== undefined);
    if (find(list) !== expected) console.log(`${list} at ${at} of ${subject}`);
  }
}
console.log(checked);

// Compiled code has a small stack, and leaves a long subject to the matcher.
const quoted = /"(?:([^"\\])|\\(.))*"/;
for (let i = 0; i < 50_000; i++) quoted.test('"a\\bc"');
console.log(quoted.exec(`"${"ab\\n".repeat(400_000)}z"`).slice(1));
// Groups get their old values back, however many turns have to be undone.
console.log(/^(?:(a)|(b)|(c))*(?:cb.*x|$a)/.exec("ac".repeat(5) + "bcb" + "ab".repeat(20_000) + "x").slice(1));

// Neighbours that begin with the same assertion share it, and keep their order.
let wrong = 0;
for (let round = 0; round < 20; round++) {
  const starts = ["\\b", "\\B", "^", "", "\\b\\b"].flatMap((start) => Array(random(60)).fill(start));
  const choices = starts.map((start) => start + "abc"[random(3)] + word(["a", "b", "\\b", "c?"], 3));
  const list = new RegExp(choices.join("|"), "my");
  const each = choices.map((choice) => new RegExp(choice, "my"));
  const subject = word([..."aabbc \n"], 600);
  for (let at = 0; at < subject.length; at++) {
    const find = (pattern) => ((pattern.lastIndex = at), pattern.exec(subject)?.[0]);
    if (find(list) !== each.values().map(find).find((found) => found !== undefined)) wrong++;
  }
}
console.log(wrong);
