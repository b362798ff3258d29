// Marks, measures and their observers (the Performance Timeline and User Timing standards).
"use strict";

const { now, setTimer } = require("native/scheduling");
const { clone } = require("native/util");
const { codedError, invalidArgValue, unsupported } = require("internal/errors");
const { validateArray, validateFunction, validateNumber, validateObject } = require("internal/validators");
const { INTERNAL, defineInterface, missingArguments, requireArguments, requireInternal } = require("internal/web");

const FIELDS = ["name", "entryType", "startTime", "duration", "detail"];
const ENTRY_TYPES = Object.freeze(["function", "mark", "measure"]);

const recorded = { __proto__: null, mark: [], measure: [] };
/** The time of the latest mark of each name. */
const markTimes = new Map();
/** For each observer that is connected, the function that gives it an entry. */
const observers = new Map();

const copyOf = (detail) => (detail === undefined ? null : clone(detail, []));

class PerformanceEntry {
  #fields;

  constructor(key = undefined, fields = undefined) {
    requireInternal(key);
    this.#fields = fields;
  }

  static {
    for (const name of FIELDS) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get() {
          return this.#fields[name];
        },
      });
    }
  }

  toJSON() {
    return Object.fromEntries(FIELDS.map((name) => [name, this[name]]));
  }
}

function checkedTime(time, name) {
  validateNumber(time, name);
  if (time < 0) throw codedError(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
  return time;
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options = undefined) {
    requireArguments(arguments.length, "name");
    validateObject(options ?? {}, "options");
    const startTime = checkedTime(options?.startTime ?? now(), "startTime");
    super(INTERNAL, { name: `${name}`, entryType: "mark", startTime, duration: 0, detail: copyOf(options?.detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

function record(entry) {
  recorded[entry.entryType]?.push(entry);
  for (const notify of observers.values()) notify(entry);
  return entry;
}

function mark(...args) {
  const entry = new PerformanceMark(...args);
  markTimes.set(entry.name, entry.startTime);
  return record(entry);
}

/** `point` is a time or the name of a mark. */
function timeOf(point) {
  if (point === undefined) return undefined;
  if (typeof point === "number") return checkedTime(point);
  if (markTimes.has(`${point}`)) return markTimes.get(`${point}`);
  const { DOMException } = require("internal/dom_exception");
  throw new DOMException(`The "${point}" performance mark has not been set`, "SyntaxError");
}

function measure(name, startOrOptions = undefined, endMark = undefined) {
  requireArguments(arguments.length, "name");
  const hasOptions = typeof startOrOptions === "object" && startOrOptions !== null;
  const { start, end, duration, detail } = hasOptions ? startOrOptions : { start: startOrOptions ?? undefined };
  const invalid = (message) => codedError(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  if (hasOptions && (start ?? end) !== undefined && endMark !== undefined)
    throw invalid("endMark must not be specified");
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid("Must not have options.start, options.end, and options.duration specified");
  }
  const hasSpan = duration !== undefined && (start ?? end) !== undefined;
  const endTime = timeOf(endMark ?? end) ?? (hasSpan ? timeOf(start) + timeOf(duration) : now());
  const startTime = timeOf(start) ?? (hasSpan ? endTime - timeOf(duration) : 0);
  const fields = { name: `${name}`, entryType: "measure", startTime, duration: endTime - startTime };
  return record(new PerformanceMeasure(INTERNAL, { ...fields, detail: copyOf(detail) }));
}

function timerify(fn, options = {}) {
  validateFunction(fn, "fn");
  validateObject(options, "options");
  if (options.histogram !== undefined) throw unsupported("the option 'histogram' of timerify");
  function timed(...args) {
    const startTime = now();
    const report = () => {
      const fields = { name: fn.name, entryType: "function", startTime, duration: now() - startTime, detail: args };
      record(Object.assign(new PerformanceEntry(INTERNAL, fields), args));
    };
    const result = new.target ? new fn(...args) : fn.apply(this, args);
    if (!new.target && typeof result?.finally === "function") return result.finally(report);
    report();
    return result;
  }
  return Object.defineProperties(timed, { name: { value: `timerified ${fn.name}` }, length: { value: fn.length } });
}

/** The methods that search among the entries which `entriesOf` gives for their receiver. */
function queries(entriesOf) {
  const select = (owner, name, type) =>
    entriesOf(owner)
      .filter(
        (entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type),
      )
      .sort((first, second) => first.startTime - second.startTime);
  return {
    getEntries() {
      return select(this);
    },
    getEntriesByName(name, type = undefined) {
      requireArguments(arguments.length, "name");
      return select(this, `${name}`, type);
    },
    getEntriesByType(type) {
      requireArguments(arguments.length, "type");
      return select(this, undefined, `${type}`);
    },
  };
}

class PerformanceObserverEntryList {
  #entries;

  constructor(key = undefined, entries = undefined) {
    requireInternal(key);
    this.#entries = entries;
  }

  static {
    Object.assign(
      this.prototype,
      queries((list) => list.#entries),
    );
  }
}

class PerformanceObserver {
  #callback;
  #types = new Set();
  #entries = [];

  constructor(callback) {
    validateFunction(callback, "callback");
    this.#callback = callback;
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  observe(options = {}) {
    validateObject(options, "options");
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) throw missingArguments("options.entryTypes", "options.type");
    if (entryTypes === undefined) {
      this.#types.add(type);
      if (buffered) for (const entry of recorded[type] ?? []) this.#notify(entry);
    } else {
      if (type !== undefined)
        throw invalidArgValue("options.entryTypes", entryTypes, "can not be set with options.type");
      validateArray(entryTypes, "options.entryTypes");
      this.#types = new Set(entryTypes);
    }
    observers.set(this, (entry) => this.#notify(entry));
  }

  #notify(entry) {
    if (!this.#types.has(entry.entryType) || this.#entries.push(entry) > 1) return;
    setTimer(0, () => {
      if (this.#entries.length > 0)
        this.#callback(new PerformanceObserverEntryList(INTERNAL, this.takeRecords()), this);
    });
  }

  disconnect() {
    observers.delete(this);
    this.#types.clear();
    this.#entries = [];
  }

  takeRecords() {
    return this.#entries.splice(0);
  }
}

function clear(type, name) {
  recorded[type] = name === undefined ? [] : recorded[type].filter((entry) => entry.name !== `${name}`);
}

function clearMarks(name) {
  clear("mark", name);
  if (name === undefined) markTimes.clear();
  else markTimes.delete(`${name}`);
}

defineInterface(PerformanceEntry, FIELDS);
for (const each of [PerformanceMark, PerformanceMeasure, PerformanceObserver, PerformanceObserverEntryList]) {
  defineInterface(each);
}

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  clearMarks,
  clearMeasures: (name) => clear("measure", name),
  mark,
  measure,
  timerify,
  ...queries(() => [...recorded.mark, ...recorded.measure]),
};
