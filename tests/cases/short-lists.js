// Lists of known length: copied, spread, grown and looped over as transpilers do, and then changed behind the code's back.
var slice = Array.prototype.slice;
var meddle = function () {};
function show() { return arguments.length + "<" + Array.prototype.map.call(arguments, String).join() + ">"; }
function Pair(a, b) { this.text = show(a, b, new.target === Pair); }
function Other() {}

// As transpilers spread: holes become undefined, in a copy that is made only if one is needed.
function spreadInto(head, tail, fillsHoles) {
  var filled;
  for (var index = 0, count = fillsHoles ? tail.length : 0; index < count; index++) {
    if (!filled && !(index in tail)) filled = slice.call(tail, 0, index);
    if (filled) filled[index] = tail[index];
  }
  return head.concat(filled || slice.call(tail));
}
function identity(list) { return list; }

var users = {
  typescript: function (first) {
    var rest = [];
    for (var i = 1; i < arguments.length; i++) rest[i - 1] = arguments[i];
    meddle(rest);
    return show.apply(void 0, spreadInto([first], rest, true));
  },
  babel: function () {
    for (var length = arguments.length, all = new Array(length), key = 0; key < length; key++) all[key] = arguments[key];
    meddle(all);
    return show.apply(void 0, [0].concat(all, 1, { toString: function () { return "o"; } }.toString()));
  },
  slices: function (a) {
    meddle(arguments);
    return [slice.call(arguments, 1), slice.call(arguments, 0, -1), slice.call(arguments, -9, 9),
      slice.call(arguments, 2, 1), slice.call(arguments, a)].map(function (list) { return show(...list); }).join();
  },
  from: function () {
    meddle(arguments);
    var all = Array.from(arguments);
    return show(...all) + show(...arguments) + (1 in all) + Array.of(all.length).length;
  },
  reflect: function () {
    meddle(arguments);
    return Reflect.apply(show, null, arguments) + Reflect.construct(Pair, arguments).text +
      Reflect.construct(Pair, identity([1]), Other).text;
  },
  pushes: function (a, b) {
    var list = [];
    list.push(a);
    if (b > 1) list.push(b, 1.5);
    list.push("s", list.length, {}.x);
    meddle(list);
    list.push(list.length);
    list[0] = list[1];
    return show(...identity(list)) + new Pair(...identity(list)).text;
  },
  captured: function (a) {
    var list = [a, a];
    hook = function () { meddle(list); };
    callHook();
    var sum = "";
    for (var i = 0; i < list.length; i++) sum += list[i];
    return sum + list.map(function (x) { return x + 1; }).filter(function (x) { return x > 2; });
  },
  grows: function () {
    var all = slice.call(arguments);
    for (var i = 0; i < all.length && i < 20; i++) if (all[i] > 1) all.push(all[i] - 1);
    return all.join();
  },
};
var hook;
function callHook() { try { hook(); } finally { hook = null; } }

function attempt(run) {
  try { return run(); } catch (error) { return error.name; }
}
function all() {
  var results = [];
  for (var name in users) {
    var user = users[name];
    var callers = callersOf[name] ??= [
      new Function("user", "return function () { return user(1, 2, 3); } // " + name)(user),
      new Function("user", "return function () { return user(2); } // " + name)(user),
    ];
    results.push(attempt(callers[0]));
    if (varies) results.push(attempt(callers[1]), attempt(user));
  }
  return results.join(" ");
}
var callersOf = {};
var varies = false;
function phase(name, turns) {
  var first = all();
  var last;
  for (var i = 0; i < turns; i++) last = all();
  console.log(name, first === last, last);
}

phase("warm", 1500);
varies = true;
phase("counts", 500);
var changes = {
  longer: function (list) { Array.prototype.push.call(list, "more"); },
  shorter: function (list) { list.length = 1; },
  hole: function (list) { delete list[1]; },
  shifted: function (list) { Array.prototype.shift.call(list); },
  frozen: function (list) { Object.freeze(list); },
  getter: function (list) { Object.defineProperty(list, 0, { get: function () { return 9; } }); },
  iterator: function (list) { list[Symbol.iterator] = function* () { yield "own"; }; },
  unspread: function (list) { list[Symbol.isConcatSpreadable] = false; },
};
for (var change in changes) {
  meddle = changes[change];
  phase(change, 100);
}
meddle = changes.hole;
Object.prototype[1] = function () { return "inherited"; };
Object.prototype[1].toString = Object.prototype[1];
phase("inherited", 50);
delete Object.prototype[1];
meddle = function () {};
Array.prototype[Symbol.isConcatSpreadable] = false;
phase("never spread", 50);
