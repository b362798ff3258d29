// Patterns whose matches are found through a literal that lies some way after their start, at both string widths.
const patterns = [
  /(^|[^\\])"Date\((\d+)\)"/g, /\s?;\s?/g, /\w{0,3}@x/g, /(?:a|bbb)[a-z]?;/g, /..;/gu, /.{1,2}K/giu, /\b\w?#/g,
  /(?<=b)\w;/g, /^.?;/gm, /[^;]{2}(?:;|#)/g, /(\w)?;\1/g, /\s{1,40};/g, /.;/y,
];
const pieces = ['"Date(12)"', "\\", " ", ";", "a", "bbb", "@x", "#", "\n", "k", "words with none of that in them "];
let state = 1;
const below = (count) => (state = (state * 48271) % 2147483647) % count;
for (const extra of [[], ["😀", "\u212A", "\uD83D", "\u3B00"]]) {
  const alphabet = [...pieces, ...extra];
  const subjects = Array.from({ length: 300 }, (_, i) =>
    Array.from({ length: i % 40 }, () => alphabet[below(alphabet.length)]).join(""),
  );
  for (const pattern of patterns) {
    let count = 0, digest = 0;
    for (const subject of subjects) {
      pattern.lastIndex = 0;
      for (let match; (match = pattern.exec(subject)); count++) {
        digest = (digest * 31 + match.index * 7 + match.join().length) % 1000003;
      }
    }
    console.log(String(pattern), count, digest);
  }
}
