// Each method is warmed up on plain arguments, and then meets the edges of its quick path.
function compare(name, operate, warm, inputs) {
  for (let i = 0; i < 300; i++) operate(...warm);
  let hash = 0;
  for (const input of inputs) {
    let text;
    try {
      const result = operate(...input);
      text = Object.is(result, -0) ? "-0" : String(result);
    } catch (error) {
      text = error.name;
    }
    for (const unit of text + ";") hash = (hash * 31 + unit.charCodeAt(0)) | 0;
  }
  console.log(name, hash);
}
const pairs = (first, second) => first.flatMap((x) => second.map((y) => [x, y]));
const compile = (body) => new Function("x", "y", `return ${body};`);

const times = [0, -1, 951782400001, 4107542399999, -62198755200000, 253402300800000, 8.64e15, -8.64e15, -0.5, 8.64e15 + 1];
for (let time = -4e12; time < 4e12; time += 123456789012) times.unshift(time);
const amounts = [0, -1, 31, 99, 1.9, -1.9, 1e6, 1e6 + 1, -1e9, NaN, Infinity, "3", undefined];
for (const part of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
  for (const zone of ["", "UTC"]) {
    const get = `get${zone}${part}()`;
    const change = `((date) => [date.${get}, date.set${zone}${part}(y, 2), date.${get}, date.get${zone}Day()])(new Date(x))`;
    compare(zone + part, compile(change), [1e12, 5], pairs(times, amounts));
  }
}
const dateBodies = [
  "new Date(x).toISOString()",
  "Date.parse(new Date(new Date(x)).toISOString())",
  "new Date(x).getTimezoneOffset()",
  "((date) => [date.getHours(), date.setTime(y), date.getHours(), +date])(new Date(x))",
  "new Date(y, y, x / 1e9).getTime()",
  "Date.UTC(2020, y, 1, y, 2, y, x)",
];
for (const body of dateBodies) compare(body, compile(body), [1e12, 5], pairs(times, amounts));
compare("receivers", compile("Date.prototype.getTime.call(x)"), [new Date(5)], [[{}], [5], [new Map()]]);

const numbers = [0, -0, 0.5, 2.5, -2.5, 1.005, 0.125, -0.001, 99.5, 999.9999, 1e-5, 1e-7, 5e-324, 1 / 3, 255, -255, 1e15];
numbers.push(2 ** 52 + 1, 2 ** 53, 1e21, NaN, -Infinity);
for (let number = 1.2345e-6; number < 1e17; number *= -7.7) numbers.unshift(number);
const counts = [0, 1, 2, 3, 15, 17, 19, 20, 22, 23, 100, 101, -1, 2.5, undefined, "2"];
for (const method of ["toFixed", "toPrecision", "toExponential"]) {
  compare(method, compile(`x.${method}(y)`), [1.5, 2], pairs(numbers, counts));
}
const integers = numbers.map(Math.trunc).filter((number) => !(Math.abs(number) >= 2 ** 53));
compare("toString", compile("x.toString(y)"), [255, 16], pairs(integers, [2, 8, 10, 16, 36, 37, 1, undefined, "16"]));

compare("String", compile("String(x)"), [1.5], [...numbers, "a", null, Symbol("s")].map((value) => [value]));

const texts = ["", "-", ".", "-0", "5.", ".5", "-.5x", "1.2.3", " 12 ", "+7", "1e3", "1e", "0x1F", "-0x", "Infinity", "١"];
texts.push("123456789012345", "1234567890123456", "0.1234567890123456789", "9".repeat(19), "0".repeat(30) + "7", "1.5\u20ac");
const values = [...texts, ...numbers, true, null, undefined, 10n ** 30n, [7]];
for (const body of ["parseFloat(x)", "Number(x)"]) compare(body, compile(body), ["1.5"], values.map((value) => [value]));
compare("parseInt", compile("parseInt(x, y)"), ["15", 10], pairs(values, [undefined, 0, 2, 10, 16, 37, "8", 10.5]));
for (const body of ["Math.sign(x)", "Math.sign(x | 0)", "Number.isSafeInteger(x)", "Math.hypot(x, 0)", "Math.hypot(0, x, 0)"]) {
  compare(body, compile(body), [1.5], values.map((value) => [value]));
}

// A date remembers its parts until it is set, and converts plainly until its prototype is changed.
class Later extends Date {}
function walk(date) {
  let seen = 0;
  for (let i = 0; i < 4; i++) seen += date.getDate() + date.getFullYear() + (date.setDate(date.getDate() + 20) % 7);
  return [seen, date - 1, +date, date > 5].join();
}
compare("walk", walk, [new Date(0)], [[new Date(-1e14)], [new Date(NaN)], [new Later(1e12)], [new Date(8.64e15 - 3e9)]]);
console.log(walk(Object.assign(new Date(0), { valueOf: () => 3 })));
Date.prototype.valueOf = () => 4;
console.log(walk(new Date(0)));
