// An awaited call that fails before it has begun must not make the next call of that function look awaited.
async function answer() {
  return 42;
}

(async () => {
  try {
    await answer(...new Array(4_200_000).fill(0));
  } catch (error) {
    console.log(error.name, answer() instanceof Promise);
  }
})();
