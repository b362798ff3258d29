// Input that is too deep or too large gets an error that a script can catch.
const attempts = {
  "deep JSON text": () => JSON.parse("[".repeat(100_000)),
  "deep value": () => JSON.stringify(Array.from({ length: 100_000 }).reduce(inner => [inner], [])),
  "deep clone": () => structuredClone(Array.from({ length: 100_000 }).reduce(inner => [inner], [])),
  "deep pattern": () => new RegExp("(".repeat(100_000) + ")".repeat(100_000)),
  "deep pattern literal": () => eval(`/${"(".repeat(100_000)}${")".repeat(100_000)}/`),
  "deep backtracking": () => /(a|b)*/.test("a".repeat(8_000_000)),
  "long repeat": () => "ab".repeat(2 ** 52),
  "long padding": () => "".padEnd(2 ** 31),
  "large buffer": () => new Float64Array(2 ** 52),
  "large integer": () => BigInt.asUintN(2 ** 52, -1n),
};
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    attempt();
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}
