// A token finds its registrations whenever they were made, while others end in collections around them.
const registry = new FinalizationRegistry(() => {});
const target = {};
const tokens = [];
let wrong = 0;
for (let i = 0; i < 200_000; i++) {
  const passing = {};
  registry.register(passing, i, i % 2 ? passing : undefined);
  if (i % 10 === 0) {
    tokens.push({});
    registry.register(target, [i], tokens.at(-1));
    registry.register(target, [i], tokens.at(-1));
  }
  if (i % 7000 === 0 && (!registry.unregister(tokens.pop()) || registry.unregister({}))) wrong++;
}
console.log(wrong, tokens.every((token) => registry.unregister(token)), tokens.some((token) => registry.unregister(token)));
