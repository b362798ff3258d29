// Each function here is long enough to get its bytecode only at its first call.

function neverCalled(first, second, third = 3) {
  return "its name, length and text need no bytecode" + first + second + third;
}
console.log(neverCalled.name, neverCalled.length, neverCalled.toString().split("\n")[1]);

{
  const early = () => {
    return "a dead zone is checked where the closure can run too soon: " + late;
  };
  try {
    early();
  } catch (error) {
    console.log(error.name);
  }
  let late = 1;
  console.log(early());
}

{
  let count = 0;
  const read = () => {
    return count; // Only a function that is first called much later assigns this.
  };
  const assign = () => {
    [count] = [100]; // So compiled code must not take it for a constant.
  };
  let sum = 0;
  for (let i = 0; i < 20000; i++) {
    if (i === 19990) assign();
    sum += read();
  }
  console.log(sum);
}

class Base {
  constructor(value) {
    this.value = value; // The instance is allocated before this is first entered.
  }
  describe() {
    return `the base class, whose value is ${this.value}, and nothing more`;
  }
}
class Derived extends Base {
  #secret = "secret";
  get #hidden() {
    return "a private getter that reads a private field: " + this.#secret;
  }
  set #hidden(value) {
    this.#secret = "a private setter that writes a private field: " + value;
  }
  constructor(...values) {
    super(values.length);
    console.log(new.target.name, this.describe());
  }
  describe() {
    this.#hidden = "new";
    return `${super.describe()}; ${this.#hidden}; ${#secret in this}`;
  }
}
new Derived(1, 2);

function evaluates(parameter) {
  const arrow = () => {
    return [this.name, arguments[0], parameter, typeof added, typeof alsoAdded].join();
  };
  const before = arrow();
  eval("var added = 1; parameter = 'changed'");
  with ({ added: "hidden" }) {
    var inner = function () {
      return "an object comes between this function and the variable: " + added;
    };
  }
  return [before, arrow(), inner()].join("\n");
}
console.log(evaluates.call({ name: "receiver" }, "given"));

function* counts(limit) {
  for (let i = 0; i < limit; i++) yield () => i * limit; // A context for each round.
}
console.log([...counts(3)].map((read) => read()).join());

function throwsWithItsPlace() {
  const missing = undefined; // Positions are those of the whole file.
  return missing.property;
}
try {
  throwsWithItsPlace();
} catch (error) {
  console.log(error.stack.split("\n")[1].match(/(\w+) \(.*:(\d+:\d+)\)/).slice(1).join(" "));
}

const text = "(function () { return ((strings) => strings)`each evaluation has its own template object, also here`; })";
console.log((0, eval)(text)() === (0, eval)(text)());

const nested = (0, eval)(`(function () { return ${"[".repeat(300)}"called on a full stack"${"]".repeat(300)}; })`);
function fillStack() {
  try {
    return fillStack();
  } catch {
    return nested();
  }
}
console.log(fillStack().flat(Infinity)[0]);
