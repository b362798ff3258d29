// Makes a few random changes to what the set-up in `sealed.rs` left, and to built-ins. Gives how many did not throw.
function mutate(seed) {
  const { ownKeys, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf, defineProperty, apply } = Reflect;
  const below = limit => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = list => list[below(list.length)];
  const isObject = value => typeof value === 'function' || (typeof value === 'object' && value !== null);

  // Follows properties, accessors and prototypes, and so makes built-ins that nothing has used yet.
  function reach() {
    let object = pick([state, state, globalThis, globalThis, Point, untouched, describe, cell, pending, template()]);
    for (let steps = below(5); steps > 0; steps--) {
      const property = getOwnPropertyDescriptor(object, pick(ownKeys(object)));
      const next = below(6) === 0 ? getPrototypeOf(object) : (property?.value ?? property?.get);
      if (isObject(next)) object = next;
    }
    return object;
  }

  const value = () => pick([below(9), 0.5, -0, 'text' + seed, undefined, 1n, {}, [seed], () => seed, reach()]);
  const key = object => (below(2) ? pick(ownKeys(object)) : pick(['a', 'b', 'fresh', 0, 1, 7, 1e5, Symbol.match]));
  const attributes = () => ({ __proto__: null, enumerable: below(2) === 0, configurable: true });
  const call = (target, names, ...values) => apply(target[pick(names)], target, values);
  const array = () => pick([state.ints, state.empty]);

  const changes = [
    object => (object[key(object)] = value()),
    object => (object[key(object)] = value()),
    object => delete object[key(object)],
    object => defineProperty(object, key(object), { ...attributes(), value: value(), writable: below(2) === 0 }),
    object => defineProperty(object, key(object), { ...attributes(), get() {} }),
    object => setPrototypeOf(object, pick([null, {}, reach()])),
    object => new Stamp(object),
    object => ({ __proto__: object }).inherited,
    object => weak.set(object, value()),
    object => {
      for (let i = 0; i < 70; i++) object['many' + i] = i;
    },
    () => call(array(), ['push', 'pop', 'shift', 'unshift', 'reverse', 'sort', 'fill', 'splice'], value()),
    () => (array().length = pick([0, 1, 100, 1e6])),
    () => call(state.map, ['set', 'delete', 'clear'], value(), value()),
    () => call(state.set, ['add', 'delete', 'clear'], value()),
    () => call(state.date, ['setTime', 'setFullYear', 'setHours'], below(3000)),
    () => call(state.bytes, ['fill', 'reverse', 'copyWithin'], below(256)),
    () => new DataView(state.buffer).setUint8(below(4), below(256)),
    () => call(state.pattern, ['exec', 'compile'], 'banana' + below(9)),
    () => call(pending, ['resolve', 'reject'], value()),
    () => pick([settled, pending.promise]).then(value, value),
    () => call(console, ['count', 'time', 'group'], 'label'),
    () => cell.write((counter = lexical = value())),
    () => (0, eval)(`var declared${below(9)} = /(a+)/.exec('caab')`),
    () => JSON.parse(`[{ "key${below(9)}": 1 }, { "a": 2 }]`).join(),
  ];

  let made = 0;
  for (let left = 1 + below(6); left > 0; left--) {
    try {
      pick(changes)(reach());
      made++;
    } catch {
      // The object refused, or an earlier change broke what this one needs.
    }
  }
  return made;
}
