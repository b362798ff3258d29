// A sloppy `arguments` object that is handed to other code still aliases its parameters, whatever that code does to it.
var TURNS = 3000;
var harmless = function (list) { return list.length + list[0]; };
var action = harmless;

function handsOver(a, b) {
  var before = a + ":" + b;
  var result = action(arguments);
  return [before, a, b, arguments[0], arguments[1], arguments.length, result].join();
}

function keeps(a, b) {
  return { list: arguments, read: function () { return a + "/" + b; } };
}

function writesItself(a, b) {
  arguments[0] = a + 1;
  return a + "," + b + "," + Array.prototype.join.call(arguments);
}

function assigns(a, b) {
  a = 5;
  return action(arguments) + "," + arguments[0] + "," + b;
}

function assignsLater(a, b) {
  try { action(arguments); } catch (error) { b = error.name; }
  a = "later";
  for (var b of [b + 1]);
  return [a, b, arguments[0], arguments[1], arguments.length].join();
}

function assignsInClosure(a) {
  (function () { a++; })();
  return action(arguments) + "," + arguments[0];
}

function countsOnly(a, b) {
  if (arguments.length < 2) b = a;
  return a + b + arguments.length;
}

function repeats(a, a) {
  action(arguments);
  return a + "," + arguments[0];
}

var target = function (x, y) { return x + y; };
function forwards(a, b) {
  return target.apply(this, arguments) + "," + a + "," + b;
}

var kept = keeps(1, 2);
function readKept() { return kept.read(); }

function warm() {
  var last;
  for (var i = 0; i < TURNS; i++) {
    last = [handsOver(i, 2), handsOver(i), writesItself(i, 1), writesItself(), assigns(i, 2), countsOnly(i),
      countsOnly(i, 1), assignsLater(i, 2), assignsLater(i), assignsInClosure(i), repeats(1, i),
      forwards(i, 1), readKept()];
  }
  return last.join(" | ");
}
console.log(warm());

// Neither of these reaches a parameter.
action = function (list) { list[2] = "third"; list.length = 1; return list[2]; };
console.log(handsOver(1, 2), handsOver(1));
action = function (list) { delete list[0]; list[0] = "again"; return 0 in list; };
console.log(handsOver(1, 2));
action = harmless;
console.log(warm());

// Code that took the parameters for constants sees the first store that reaches one.
kept.list[1] = "changed";
console.log(readKept());
target.apply = function (self, list) { list[1] = "from apply"; return "own"; };
console.log(forwards(1, 2));
delete target.apply;

var actions = {
  store: function (list) { list[0] = "x"; list[1] = "y"; },
  shift: function (list) { return Array.prototype.shift.call(list); },
  reverse: function (list) { Array.prototype.reverse.call(list); },
  fill: function (list) { Array.prototype.fill.call(list, 7); },
  sort: function (list) { Array.prototype.sort.call(list, function (p, q) { return q - p; }); },
  assign: function (list) { Object.assign(list, ["p", "q"]); },
  define: function (list) { Object.defineProperty(list, 0, { value: "d" }); list[0] += "e"; },
  hide: function (list) { Object.defineProperty(list, 0, { enumerable: false }); list[0] = "hidden"; },
  fix: function (list) {
    Object.defineProperty(list, 0, { value: "f", writable: false });
    Object.defineProperty(list, 0, { value: "g" });
  },
  getter: function (list) {
    Object.defineProperty(list, 1, { get: function () { return "got"; }, configurable: true });
    Object.defineProperty(list, 1, { value: "plain", writable: true });
  },
  seal: function (list) { Object.seal(list); list[0] = "sealed"; },
  freeze: function (list) { Object.freeze(list); list[0] = "frozen"; },
  far: function (list) { list[100000] = 1; list[0] = "sparse"; },
  refill: function (list) {
    Object.defineProperty(list, 2, { value: 2, writable: true, configurable: true });
    Object.defineProperty(list, 2, { enumerable: true });
    for (var i = 2; i < 40; i++) list[i] = i;
    list[1] = "dense";
  },
  remove: function (list) { delete list[0]; },
  replace: function (list) { delete list[0]; list[0] = "again"; list[1] = "second"; },
  child: function (list) { var child = Object.create(list); child[0] = "child"; return child[0]; },
};
for (var name in actions) {
  action = actions[name];
  var last;
  for (var i = 0; i < 200; i++) {
    last = [handsOver(1, 2), handsOver(1), assigns(1, 2), assignsLater(1, 2), assignsLater(1), repeats(1, 2)];
  }
  console.log(name, last.join(" | "));
}
action = harmless;
console.log(warm());
