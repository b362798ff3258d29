// Code with no calls, and a loop that is entered in the middle, exit with their handlers whole at the stack's end.
const variables = Array.from({ length: 1100 }, (_, i) => "v" + i);
const unused = `if (n < -1) { var ${variables}; return [${variables}] }`;
let open = 0;
const leaf = eval(`(function (n, o) { ${unused} open++; try { return o.x + n } finally { open-- } })`);
const loop = eval(`(function (n, o) {
  ${unused}
  open++;
  try { for (let i = 0; i < 200; i++) n = i < 199 ? n + 1 : n + o.x; return n } finally { open-- }
})`);
for (let i = 0; i < 3000; i++) leaf(i, { x: 1 }), loop(i, { x: 1 });
let left = 300;
(function down() {
  try {
    down();
  } catch (error) {
    if (left-- < 0) return;
    try { leaf(1, { ["y" + left]: 1, x: 0.5 }) } catch {}
    try { loop(1, { ["y" + left]: 1, x: 0.5 }) } catch {}
    throw error;
  }
})();
console.log("finally blocks skipped:", open);
