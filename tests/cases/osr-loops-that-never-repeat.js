// Checks loops with no backward jump, inside and around a loop that is entered while it runs.
function once(n) {
  let s = 0;
  for (let i = 0; i < n; i++) {
    do { if (i & 1) break; s += 2; } while (0);
    for (;;) { s++; break; }
    while (s > 0) { for (let j = 0; j < 3; j++) s += j; break; }
  }
  return s;
}
console.log(once(200000), once(3));
