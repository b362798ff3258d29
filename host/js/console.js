// `node:console`: the global console, with the class for consoles that write to streams.
"use strict";

const { now } = require("native/scheduling");
const { codedError, invalidArgValue } = require("internal/errors");
const { formatWithOptions, inspect } = require("internal/inspect");
const { validateInteger, validateObject } = require("internal/validators");

function ignore() {}

function formatDuration(milliseconds) {
  return milliseconds < 1000 ? `${Number(milliseconds.toFixed(3))}ms` : `${(milliseconds / 1000).toFixed(3)}s`;
}

function formatTable(data, columns) {
  const isObject = (value) => Object(value) === value;
  const cell = (value) => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  const isIterated = data instanceof Map || data instanceof Set;
  const items =
    data instanceof Map ? [...data].map(([Key, Values]) => ({ Key, Values })) : isIterated ? [...data] : data;
  const records = Object.entries(items);
  const keys = columns ?? [...new Set(records.flatMap(([, record]) => (isObject(record) ? Object.keys(record) : [])))];
  const hasPlainValues = records.some(([, record]) => !isObject(record));
  const rows = records.map(([index, record]) => [
    index,
    ...keys.map((key) => (isObject(record) && Object.hasOwn(record, key) ? cell(record[key]) : "")),
    ...(hasPlainValues ? [isObject(record) ? "" : cell(record)] : []),
  ]);
  const head = [isIterated ? "(iteration index)" : "(index)", ...keys, ...(hasPlainValues ? ["Values"] : [])];

  const { textWidth } = require("native/util");
  const widths = head.map((title, i) =>
    rows.reduce((most, row) => Math.max(most, textWidth(row[i])), textWidth(title)),
  );
  const line = (row) => `│ ${row.map((text, i) => text + " ".repeat(widths[i] - textWidth(text))).join(" │ ")} │`;
  const rule = ([left, middle, right]) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  return [rule("┌┬┐"), line(head), rule("├┼┤"), ...rows.map(line), rule("└┴┘")].join("\n");
}

class Console {
  #stdout;
  #stderr;
  #ignoresErrors;
  #colorMode;
  #inspectOptions;
  #indentStep;
  #indent = "";
  #counts = new Map();
  #startTimes = new Map();

  constructor(first, second, third) {
    const options = typeof first?.write === "function" ? { stdout: first, stderr: second, ignoreErrors: third } : first;
    const {
      stdout,
      stderr = stdout,
      ignoreErrors = true,
      colorMode = "auto",
      inspectOptions = {},
      groupIndentation = 2,
    } = options ?? {};
    for (const [name, stream] of Object.entries({ stdout, stderr })) {
      if (typeof stream?.write === "function") continue;
      throw codedError(
        TypeError,
        "ERR_CONSOLE_WRITABLE_STREAM",
        `Console expects a writable stream instance for ${name}`,
      );
    }
    if (typeof colorMode !== "boolean" && colorMode !== "auto") throw invalidArgValue("colorMode", colorMode);
    validateObject(inspectOptions, "options.inspectOptions");
    validateInteger(groupIndentation, "groupIndentation", 0, 1000);
    this.#stdout = stdout;
    this.#stderr = stderr;
    this.#ignoresErrors = ignoreErrors;
    this.#colorMode = colorMode;
    this.#inspectOptions = inspectOptions;
    this.#indentStep = " ".repeat(groupIndentation);
    for (const name of Object.getOwnPropertyNames(Console.prototype)) {
      if (name !== "constructor") this[name] = this[name].bind(this);
    }
  }

  static [Symbol.hasInstance](value) {
    return (this === Console && value === module.exports) || Function.prototype[Symbol.hasInstance].call(this, value);
  }

  #optionsFor(stream) {
    const colors = this.#colorMode === "auto" ? require("internal/util/text").showsColors(stream) : this.#colorMode;
    return { colors, ...this.#inspectOptions };
  }

  #print(stream, values) {
    const text = formatWithOptions(this.#optionsFor(stream), ...values);
    const line = `${this.#indent}${text.replaceAll("\n", `\n${this.#indent}`)}\n`;
    if (this.#ignoresErrors) stream.write(line, (error) => error && stream.once("error", ignore));
    else stream.write(line);
  }

  log(...values) {
    this.#print(this.#stdout, values);
  }

  error(...values) {
    this.#print(this.#stderr, values);
  }

  dir(value, options) {
    this.#print(this.#stdout, [
      inspect(value, { customInspect: false, ...this.#optionsFor(this.#stdout), ...options }),
    ]);
  }

  table(data, columns) {
    this.log(typeof data === "object" && data !== null ? formatTable(data, columns) : data);
  }

  trace(...values) {
    const holder = { name: "Trace", message: formatWithOptions(this.#optionsFor(this.#stderr), ...values) };
    Error.captureStackTrace(holder, Console.prototype.trace);
    this.error(holder.stack);
  }

  assert(condition, ...values) {
    if (condition) return;
    if (typeof values[0] === "string") this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn("Assertion failed", ...values);
  }

  group(...values) {
    if (values.length > 0) this.log(...values);
    this.#indent += this.#indentStep;
  }

  groupEnd() {
    this.#indent = this.#indent.slice(this.#indentStep.length);
  }

  count(label = "default") {
    const count = (this.#counts.get(`${label}`) ?? 0) + 1;
    this.#counts.set(`${label}`, count);
    this.log(`${label}: ${count}`);
  }

  countReset(label = "default") {
    if (!this.#counts.delete(`${label}`)) require("process").emitWarning(`Count for '${label}' does not exist`);
  }

  time(label = "default") {
    if (this.#startTimes.has(`${label}`))
      require("process").emitWarning(`Label '${label}' already exists for console.time()`);
    else this.#startTimes.set(`${label}`, now());
  }

  #logTime(method, label, values) {
    const start = this.#startTimes.get(label);
    if (start === undefined) require("process").emitWarning(`No such label '${label}' for console.${method}()`);
    else this.log("%s: %s", label, formatDuration(now() - start), ...values);
  }

  timeLog(label = "default", ...values) {
    this.#logTime("timeLog", `${label}`, values);
  }

  timeEnd(label = "default") {
    this.#logTime("timeEnd", `${label}`, []);
    this.#startTimes.delete(`${label}`);
  }

  clear() {
    const { clearScreenDown, cursorTo } = require("internal/readline/cursor");
    if (this.#stdout.isTTY) this.#stdout.write(cursorTo(0, 0) + clearScreenDown());
  }
}

const ALIASES = { debug: "log", dirxml: "log", groupCollapsed: "group", info: "log", warn: "error" };
for (const [alias, name] of Object.entries(ALIASES)) Console.prototype[alias] = Console.prototype[name];

// As in Node, these only tell an inspector, and there is none.
for (const name of ["profile", "profileEnd", "timeStamp"]) console[name] ??= ignore;
console.dirxml ??= console.log;

module.exports = Object.assign(console, { Console }, require("internal/util/lacking")("console", "context"));
