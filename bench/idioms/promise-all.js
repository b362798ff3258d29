// expect: 2450000
async function oneRound() {
  const load = async (id) => {
    if (id % 2) await null;
    return { id };
  };
  const ids = Array.from({ length: 50 }, (_, id) => id);
  let s = 0;
  for (let i = 0; i < 2000; i++) for (const { id } of await Promise.all(ids.map(load))) s += id;
  return s;
}
