// size: 50000
function work(n) {
  const registry = new FinalizationRegistry(() => {}), targets = Array.from({ length: n }, () => ({}));
  for (const target of targets) registry.register(target, 0);
  for (let i = 0; i < n * 20; i++) {
    globalThis.last = { i, list: [i, i, i] };
    if (i % 10000 === 0) registry.register(last, 1);
  }
  return targets.length;
}
