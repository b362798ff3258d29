// Iterators, keys and bound functions that compiled code knows, and what happens once they are not as it expected.
var meddle = function () {};
var listOf = function (n) { return [n, n + 1]; };
var objectOf = function (n) { return { a: n, b: 2, c: 3 }; };
var shared = [1, 2, 3];
var tag = Symbol("tag");

// As transpilers take an iterable apart.
function read(iterable, count) {
  var iterator = iterable[Symbol.iterator](), result, all = [];
  try {
    while ((count === undefined || count-- > 0) && !(result = iterator.next()).done) all.push(result.value);
  } finally {
    if (result && !result.done && iterator.return) iterator.return();
  }
  return all;
}
function without(source, names) {
  var rest = {};
  for (var key in source) {
    if (Object.prototype.hasOwnProperty.call(source, key) && names.indexOf(key) < 0) rest[key] = source[key];
  }
  return rest;
}
function add(a, b, c) { return [this && this.base, a, b, c].join("+"); }
function Point(x, y) { this.text = x + ";" + y; }

var users = {
  reads: function (n) { return read(listOf(n)) + "/" + read(listOf(n), 1) + "/" + read(shared, 2) + "/" + read(shared); },
  steps: function (n) {
    var list = [n, 2];
    var iterator = list.entries(), keys = list.keys();
    var first = iterator.next();
    meddle(list, iterator);
    return JSON.stringify([first, iterator.next(), iterator.next(), iterator.next(), keys.next(), keys.next()]);
  },
  spreads: function (n) {
    var list = [0, ...listOf(n), , 3, ...listOf(1)];
    return list.length + ":" + list + (3 in list) + Math.max(...listOf(n), ...listOf(5));
  },
  omits: function (n) { return JSON.stringify(without({ a: n, b: 2, c: 3 }, ["b"])) + ["a", "b"].includes("b"); },
  enumerates: function (n) {
    var object = { a: n, b: 2, c: 3 }, text = "";
    for (var key in object) {
      text += key + object[key];
      meddle(object);
    }
    return text;
  },
  keys: function (n) {
    var object = { b: n, [tag]: 1, a: 2 };
    meddle(object);
    return Reflect.ownKeys(object).map(String) + "/" + Object.getOwnPropertyNames(objectOf(n)) + "/" +
      Object.getOwnPropertySymbols(object).length + Object.hasOwn(object, "a") + Object.hasOwn(object, "c");
  },
  binds: function (n) {
    var closure = function (a, b, c) { return add.call(this, a, b, c + n); };
    meddle(closure);
    var bound = closure.bind({ base: n }, 1);
    var twice = bound.bind(null, 2);
    var holder = { bound: add.bind(undefined, 1, 2, 3, 4) };
    meddle(holder);
    return [bound(2, 3), twice(4), holder.bound(), closure.length, bound.length, bound.name, twice.name].join();
  },
  constructs: function (n) {
    var arrow = ((a) => a).bind(null);
    var made = new (function (x, y) { Point.call(this, x, y); }.bind(null, n))(2);
    var refused;
    try { new arrow(); } catch (error) { refused = error.name; }
    return made.text + refused + Point.prototype.isPrototypeOf(new Point()) + Point.prototype.isPrototypeOf(listOf(n));
  },
};

function all(n) {
  var results = [];
  for (var name in users) {
    if (!Object.hasOwn(users, name)) continue;
    try { results.push(users[name](n)); } catch (error) { results.push(error.name); }
  }
  return results.join(" ");
}
function phase(name, turns) {
  var first = all(1);
  for (var i = 0; i < turns; i++) all(i);
  console.log(name, first === all(1), first);
}
phase("warm", 2000);

var changes = {
  deletes: function (object) { delete object.b; delete object[1]; },
  adds: function (object) { object.c = 9; object[2] = "late"; },
  advances: function (object, iterator) { if (iterator) iterator.next(); },
  renames: function (object) {
    if (typeof object === "function") Object.defineProperties(object, { length: { value: 7 }, name: { value: "new" } });
  },
  rebinds: function (object) { if (object.bound) object.bound = add.bind({ base: "other" }, 5); },
};
for (var change in changes) {
  meddle = changes[change];
  phase(change, 100);
}
meddle = function () {};
shared.length = 1;
phase("shorter", 100);
shared = new Set([7, 8, 9]);
listOf = function (n) { return n & 1 ? [n, , 2] : "text"; };
objectOf = function (n) { return { 1: n, 0: 0, z: 1 }; };
phase("other kinds", 100);
Object.prototype.inherited = "i";
phase("inherited key", 100);
delete Object.prototype.inherited;
var iteratorPrototype = Object.getPrototypeOf([].values());
var closed = 0;
iteratorPrototype.return = function () { closed++; return {}; };
phase("closed", 100);
console.log(closed);
