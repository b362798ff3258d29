// Objects of every form, and every way to write to one. A request applies one way to one object of the set-up.
const range = (count, make = index => index) => Array.from({ length: count }, (_, index) => make(index));
const record = count => Object.fromEntries(range(count, index => ['k' + index, index]));
class Point {
  #hidden = 1;
  k0 = 1;
  k1 = 2;
  move() { this.#hidden++; }
}

const makers = {
  literal: () => ({ k0: 1, k1: 2 }),
  fullLiteral: () => ({ k0: 1, k1: 2, k2: 3, k3: 4 }),
  outOfLine: () => Object.assign({}, record(7)),
  table: () => record(300),
  prototype() {
    const prototype = record(100);
    Object.create(prototype).k0;
    return prototype;
  },
  instance: () => new Point(),
  withElements: () => ({ k0: 1, 0: 1, 1: 2, 2: 3 }),
  withManyElements: () => Object.assign({ k0: 1 }, range(300)),
  emptyArray: () => [],
  ints: () => [3, 1, 2],
  holey: () => [3, , 2],
  manyInts: () => range(300, index => 300 - index),
  manyDoubles: () => range(300, index => index + 0.5),
  manyObjects: () => range(300, index => ({ index })),
  manyHoles: () => new Array(300),
  queue() {
    const queue = range(300);
    queue.shift();
    return queue;
  },
  strictArguments() {
    'use strict';
    return (function () { return arguments; })(1, 2, 3);
  },
  smallBytes: () => Uint8Array.of(3, 1, 2, 9, 8, 7, 6, 5),
  manyBytes: () => Uint8Array.from(range(9000, index => 255 - index)),
  floats: () => Float64Array.from(range(3000, index => -index)),
  partOfBuffer: () => new Int32Array(new ArrayBuffer(9000), 1000, 1500),
  bigints: () => new BigInt64Array(4),
  view: () => new DataView(new ArrayBuffer(9000), 8),
  buffer: () => new ArrayBuffer(9000),
  map: () => new Map([[0, 1], [1, 2]]),
  largeMap: () => new Map(range(300, index => [index, { index }])),
  fullMap: () => new Map(range(64, index => [index, index])),
  largeSet: () => new Set(range(300)),
  weakMap: () => new WeakMap([[Point, 1]]),
  arrayIterator: () => [1, 2, 3].values(),
  mapIterator: () => new Map([[0, 1], [1, 2]]).entries(),
  date: () => new Date(0),
  pattern: () => /a/g,
  error: () => new Error('kept'),
  wrapper: () => new String('ab'),
  plainFunction: () => function () {},
  tagged: () => Object.assign(() => {}, { k0: 1 }),
  counter: (count = 0, other = 0) => () => (count++, (other = {})),
  proxy: () => new Proxy({ k0: 1, 0: 1 }, {}),
};
const kept = Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make()]));
let variable = 0;
var property = 0;

const statements = [
  'o.k0 = 5', 'o.k1 = 0.5; o.k0 = {}', 'o.k6 = o.k200 = "text"', 'o.added = 1', 'o.a = o.b = o.c = o.d = o.e = {}',
  'o.added = 1; o.k0 = 2; delete o.k1', 'delete o.k0', 'for (let i = 0; i < 200; i++) o["k" + i] = o["new" + i] = o',
  'for (const each of [{ a: 1 }, { b: 1 }, { c: 1 }, { d: 1 }, { e: 1 }, { f: 1 }, o]) each.k0 = each.fresh = 7',
  'Object.assign(o, { k0: 7, other: 8 })', 'Object.defineProperty(o, "k0", { get() {}, configurable: true })',
  'Object.setPrototypeOf(o, null)', 'Reflect.set({}, "k0", 9, o)',
  'o[0] = 9', 'o[1] = 0.5', 'o[2] = {}', 'o[0] = 5n', 'o[1499] = o[1] = 77', 'o[o.length] = 1', 'o[320] = 1', 'o[1e7] = 1',
  'delete o[1]', 'o[0]++; o[0]++; o.length = 1', 'o.length = 400', 'o.push(1); o[0] = 8; o.pop(); o.pop(); o.push({}, {})',
  'o[5] = 1; o.pop(); o.reverse()', 'for (let i = 0; i < 700; i++) o.push(i)', 'while (o.length) o.pop()',
  'for (let i = 0; i < o.length; i++) o[i] = 42', 'for (let i = 0; i < o.length; i++) o[i] *= 1.5',
  'const either = o.length > 1 ? o : [0, 0]; for (let i = 0; i < 2; i++) either[i] = 6',
  'let target = [0]; for (let i = 0; i < 3; i++, target = o) target[0] = 11',
  'o.subarray(2)[1] = 99; o[2] = 98; o.subarray(1)[2] = 97', 'new Uint8Array(o.buffer ?? o)[600] = 1',
  'new DataView(o.buffer ?? o).setFloat64(508, 1.1)', 'o.setInt32(510, -1); o.setUint8(0, 1)', 'Atomics.add(o, 1, 5)',
  'o.set(1, {}); o.set(1, 5); o.set("new", 1); o.delete(0); o.set(0, 1)', 'o.add(-1); o.delete(0); o.delete(-1)',
  'for (let i = 0; i < 900; i++) o.set(i, o.delete(i - 5))', 'o.next(); o.next()', 'for (const each of o) break',
  'o.test("banana")', '"banana".replace(o, "")', 'o.move()', 'o()', 'variable++; property = o',
];
const argumentLists = [[], [1], [0, 1], [1, 0, 'new'], [[4, 5], 1], [{}, 2], [(a, b) => b - a]];

// A way is a statement, or one of the object's own methods with some arguments.
function waysFor(name) {
  const methods = new Set();
  const isOwnKind = object => object && object !== Object.prototype && object !== Function.prototype;
  for (let object = Object.getPrototypeOf(kept[name]); isOwnKind(object); object = Object.getPrototypeOf(object)) {
    for (const key of Object.getOwnPropertyNames(object)) {
      if (typeof Object.getOwnPropertyDescriptor(object, key).value === 'function') methods.add(key);
    }
  }
  const cannotBeUndone = /^(constructor|transfer.*)$/;
  const call = key => `for (const list of argumentLists) try { o.${key}(...list) } catch {}`;
  return [...statements, ...[...methods].filter(key => !cannotBeUndone.test(key)).map(call)];
}

// After so many `rehearsals` on objects like it, the statement runs as native code that has seen only those.
function write(name, statement, rehearsals) {
  const run = new Function('o', `try { ${statement} } catch {} // ${name}`);
  for (let left = rehearsals; left > 0; left--) run(makers[name]());
  run(kept[name]);
}
