// `node:events`
//
// `_events` maps each type to a listener or an array of them, since packages read and write it so. An array is never
// shortened in place, which lets `emit` go through one without a copy.
"use strict";

const errors = () => require("internal/errors");
const validators = () => require("internal/validators");
const waiting = () => require("internal/events/waiting");

const CAPTURES = Symbol("kCapture");
const REJECTION = Symbol.for("nodejs.rejection");
const errorMonitor = Symbol("events.errorMonitor");

let defaultMaxListeners = 10;

// It is no class, since packages call it on objects of their own.
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

function init(options) {
  if (this._events === undefined || !Object.hasOwn(this, "_events")) forgetAll(this);
  this._maxListeners ||= undefined;
  if (options?.captureRejections) validators().validateBoolean(options.captureRejections, "options.captureRejections");
  this[CAPTURES] = options?.captureRejections || EventEmitter.prototype[CAPTURES];
}

function forgetAll(emitter) {
  emitter._events = { __proto__: null };
  emitter._eventsCount = 0;
}

function checkListener(listener) {
  if (typeof listener !== "function") validators().validateFunction(listener, "listener");
}

function checkLimit(limit, name) {
  validators().validateNumber(limit, name);
  if (!(limit >= 0)) throw errors().outOfRange(name, ">= 0", limit);
}

const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;
const unwrap = (listener) => listener.listener ?? listener;

function rawListenersOf(emitter, type) {
  const entry = emitter._events?.[type];
  if (entry === undefined) return [];
  return typeof entry === "function" ? [entry] : [...entry];
}

function warnOfLeak(emitter, type, count) {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `[${emitter.constructor?.name}]. MaxListeners is ${limitOf(emitter)}. ` +
    "Use emitter.setMaxListeners() to increase limit";
  const name = "MaxListenersExceededWarning";
  require("process").emitWarning(Object.assign(new Error(message), { name, emitter, type, count }));
}

function add(emitter, type, listener, isFirst) {
  checkListener(listener);
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit("newListener", type, unwrap(listener));

  const entry = emitter._events[type];
  if (entry === undefined) {
    emitter._events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  let list = typeof entry === "function" ? [entry] : entry;
  if (isFirst) list = [listener, ...list];
  else list.push(listener);
  emitter._events[type] = list;
  if (entry.warned) {
    list.warned = true;
  } else if (list.length > limitOf(emitter) && limitOf(emitter) > 0) {
    list.warned = true;
    warnOfLeak(emitter, type, list.length);
  }
  return emitter;
}

function wrapOnce(emitter, type, listener) {
  checkListener(listener);
  let hasRun = false;
  function onceWrapper(...args) {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(type, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function forget(emitter, type) {
  if (emitter._events[type] === undefined) return;
  delete emitter._events[type];
  emitter._eventsCount--;
}

function unhandledError(value) {
  if (value instanceof Error) return value;
  const message = `Unhandled error. (${require("internal/inspect").inspect(value)})`;
  return Object.assign(errors().codedError(Error, "ERR_UNHANDLED_ERROR", message), { context: value });
}

function captureRejection(emitter, result, type, args) {
  const report = (error) => {
    if (typeof emitter[REJECTION] === "function") return emitter[REJECTION](error, type, ...args);
    // An async listener of errors that fails must not come back here.
    emitter[CAPTURES] = false;
    try {
      return emitter.emit("error", error);
    } finally {
      emitter[CAPTURES] = true;
    }
  };
  if (typeof result.then !== "function") return;
  result.then(undefined, (error) => require("native/scheduling").nextTick(report, error));
}

Object.assign(EventEmitter.prototype, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(limit) {
    checkLimit(limit, "setMaxListeners");
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return limitOf(this);
  },

  emit(type, ...args) {
    if (type === "error") {
      if (this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (this._events?.error === undefined) throw unhandledError(args[0]);
    }
    const entry = this._events?.[type];
    if (entry === undefined) return false;
    if (typeof entry === "function") {
      const result = entry.apply(this, args);
      if (this[CAPTURES] && result) captureRejection(this, result, type, args);
      return true;
    }
    for (let i = 0, count = entry.length; i < count; i++) {
      const result = entry[i].apply(this, args);
      if (this[CAPTURES] && result) captureRejection(this, result, type, args);
    }
    return true;
  },

  addListener(type, listener) {
    return add(this, type, listener, false);
  },

  prependListener(type, listener) {
    return add(this, type, listener, true);
  },

  once(type, listener) {
    this.on(type, wrapOnce(this, type, listener));
    return this;
  },

  prependOnceListener(type, listener) {
    this.prependListener(type, wrapOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    checkListener(listener);
    const list = rawListenersOf(this, type);
    const index = list.findLastIndex((each) => each === listener || each.listener === listener);
    if (index < 0) return this;
    const [removed] = list.splice(index, 1);
    if (this._events[type].warned) list.warned = true;
    if (list.length === 0) forget(this, type);
    else this._events[type] = list.length === 1 ? list[0] : list;
    if (this._events.removeListener !== undefined) this.emit("removeListener", type, unwrap(removed));
    return this;
  },

  removeAllListeners(type) {
    if (this._events === undefined) return this;
    const isWatched = this._events.removeListener !== undefined;
    if (arguments.length === 0) {
      if (isWatched) {
        const others = Reflect.ownKeys(this._events).filter((each) => each !== "removeListener");
        for (const each of [...others, "removeListener"]) this.removeAllListeners(each);
      }
      forgetAll(this);
    } else if (isWatched) {
      for (const listener of rawListenersOf(this, type).reverse()) this.removeListener(type, listener);
    } else {
      forget(this, type);
    }
    return this;
  },

  listeners(type) {
    return rawListenersOf(this, type).map(unwrap);
  },

  rawListeners(type) {
    return rawListenersOf(this, type);
  },

  listenerCount(type, listener) {
    const entry = this._events?.[type];
    if (entry === undefined) return 0;
    if (listener === undefined || listener === null) return typeof entry === "function" ? 1 : entry.length;
    return rawListenersOf(this, type).filter((each) => each === listener || each.listener === listener).length;
  },

  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
});
EventEmitter.prototype.on = EventEmitter.prototype.addListener;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;
Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

/** The listeners of what should be an `EventTarget`, since it is no emitter. */
function listenersOfTarget(target, name = "emitter") {
  const listeners = require("internal/events/target").listenersOf(target);
  if (listeners === undefined) throw errors().invalidArgType(name, ["EventEmitter", "EventTarget"], target);
  return listeners;
}

function getEventListeners(emitter, type) {
  return typeof emitter?.listeners === "function" ? emitter.listeners(type) : listenersOfTarget(emitter).list(type);
}

const statics = {
  addAbortListener: (signal, listener) => waiting().addAbortListener(signal, listener),
  once: (emitter, type, options) => waiting().once(emitter, type, options),
  on: (emitter, type, options) => waiting().on(emitter, type, options),
  getEventListeners,

  getMaxListeners(emitter) {
    return limitOf(typeof emitter?.getMaxListeners === "function" ? emitter : listenersOfTarget(emitter));
  },

  listenerCount: (emitter, type) => getEventListeners(emitter, type).length,
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol: REJECTION,

  get captureRejections() {
    return EventEmitter.prototype[CAPTURES];
  },
  set captureRejections(captures) {
    validators().validateBoolean(captures, "EventEmitter.captureRejections");
    EventEmitter.prototype[CAPTURES] = captures;
  },

  get EventEmitterAsyncResource() {
    return require("internal/events/async_resource");
  },

  errorMonitor,

  get defaultMaxListeners() {
    return defaultMaxListeners;
  },
  set defaultMaxListeners(limit) {
    checkLimit(limit, "defaultMaxListeners");
    defaultMaxListeners = limit;
  },

  setMaxListeners(limit = defaultMaxListeners, ...emitters) {
    checkLimit(limit, "setMaxListeners");
    if (emitters.length === 0) defaultMaxListeners = limit;
    for (const emitter of emitters) {
      if (typeof emitter?.setMaxListeners === "function") emitter.setMaxListeners(limit);
      else listenersOfTarget(emitter, "eventTargets")._maxListeners = limit;
    }
  },

  init,
};

module.exports = Object.defineProperties(EventEmitter, Object.getOwnPropertyDescriptors(statics));
