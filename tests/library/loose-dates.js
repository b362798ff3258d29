// TZ=UTC. Forms outside the standard's that other engines read.
const texts = ["\ufeffJan 2 2026\u3000", "Jan\v2\f2026", "Jan\u20092 2026 (a (b) é)", "Jan 2 2026 3:04:05:678", "Jan 2 '26", '"2026-01-02"', "Jan 2, 2026;", "0", "12", "13", "2026年1月2日"];
for (const text of texts) console.log(Date.parse(text));
// What is loose elsewhere is no part of the standard's form, and no quote or semicolon ends a time.
for (const text of ["2020-01-02T10:00:00:123Z", "2020-01-02T10:00:00:123", "2020-01-02 10:00:00:5", "Jan 2 2020 10:00;", "Jan 2 2020 10:00'"]) console.log(Date.parse(text));
