// Compiled code runs patterns without their objects, and builds only the parts of a match that it uses.
const show = (value) => JSON.stringify(value && [value, value.index, value.input, value.groups, value.indices]);
const words = ["ab12", "12", "λab7", "", "zz9 and a tail that is long enough to be a slice"];
const shared = /([a-z]+)(\d)(x)?/g;
const uses = {
  literal: (text) => /^[a-z]+\d+$/.test(text),
  group: (text) => /([a-z]+)(\d)/.exec(text)?.[2],
  whole: (text) => show(/([a-z]+)(\d)(x)?(.*)/.exec(text)),
  named: (text) => show(/(?<word>[a-z]+)|(?<digits>\d+)/d.exec(text)),
  match: (text) => show(text.match(/[a-z](\d)/)) + text.match(/\d/g),
  legacy: (text) => /(\d)/.test(text) + RegExp.$1 + RegExp.leftContext,
  resumed: (text) => show(shared.exec(text)) + shared.lastIndex,
  fresh(text) {
    const sticky = /[a-z]|(\d)/y;
    let digits = "";
    for (let found; (found = sticky.exec(text)); ) digits += found[1] ?? sticky.lastIndex;
    return digits + sticky.lastIndex + sticky;
  },
  methods: (text) => [text.replace(/\d/g, "<$&$$>"), text.split(/(\d)/), text.search(/\d/), [...text.matchAll(/\d/g)]],
};
function report(title, subjects = words) {
  const attempt = (use, subject) => {
    try {
      return String(use(subject));
    } catch (error) {
      return error.name;
    }
  };
  console.log(title);
  for (const use of Object.values(uses)) console.log(" ", subjects.map((subject) => attempt(use, subject)).join(" | "));
}
function warm() {
  for (const use of Object.values(uses)) for (let turn = 0; turn < 1500; turn++) use(words[turn % words.length]);
}

warm();
report("plain");
for (const index of [-1, 1.5, "2", 2 ** 31 - 1, { valueOf: () => 1 }]) {
  shared.lastIndex = index;
  console.log(uses.resumed("ab12"));
}
shared.compile("(\\d)", "y");
report("recompiled");
report("odd subjects", [12, undefined, new String("ab1")]);

// A pattern that neither resumes nor is sticky leaves `lastIndex` alone.
const test = (pattern, text) => pattern.test(text);
const plain = /b/;
plain.lastIndex = 7;
for (let turn = 0; turn < 3000; turn++) test(plain, "abc");
class Subclass extends RegExp {}
const others = [new Subclass("b", "g"), Object.assign(/b/, { exec: () => null }), Object.freeze(/b/), /b/g];
console.log(plain.lastIndex, others.map((pattern) => [test(pattern, "abc"), pattern.lastIndex]).join(" "));
for (const pattern of [Object.freeze(/b/g), Object.create(/b/), { ...plain, test: plain.test }]) {
  try {
    test(pattern, "abc");
  } catch (error) {
    console.log(error.name);
  }
}
console.log(Reflect.ownKeys(plain), JSON.stringify(plain));
console.log(Object.prototype.toString.call(plain), Object.isFrozen(others[2]));

warm();
RegExp.prototype[Symbol.replace] = () => "replaced";
report("patched replace", words.slice(0, 1));
const exec = RegExp.prototype.exec;
RegExp.prototype.exec = function (text) {
  return exec.call(this, text.toUpperCase());
};
report("patched exec", words.slice(0, 1));
