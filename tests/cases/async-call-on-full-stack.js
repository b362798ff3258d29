// An awaited call that a full stack refuses must not make the next call of that function look awaited.
async function answer() {
  return 42;
}

let isAlwaysPromise = true;
let hasOverflowed = false;

async function attempt() {
  try {
    await answer();
  } catch {
    hasOverflowed = true;
  }
}

function fill() {
  try {
    fill();
  } catch {
    hasOverflowed = true;
  }
  if (depth++ > 200) return;
  attempt().catch(() => {});
  isAlwaysPromise &&= answer() instanceof Promise;
}

let depth = 0;
for (let round = 0; round < 5; round++) {
  depth = 0;
  fill();
}
console.log(hasOverflowed, isAlwaysPromise);
