// `Event`, `CustomEvent` and `EventTarget` (the DOM standard). There is no tree, so an event has one target.
"use strict";

const { nextTick, now } = require("native/scheduling");
const { validateAbortSignal, validateObject } = require("internal/validators");
const { defineInterface, requireArguments } = require("internal/web");

const errors = () => require("internal/errors");

/** An option for a listener that `stopImmediatePropagation` does not keep from running. */
const UNSTOPPABLE = Symbol("unstoppable");
const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

let stateOf;
let listenersOf;

class Event {
  #state;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, "type");
    validateObject(options ?? {}, "options");
    this.#state = {
      type: `${type}`,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
      defaultPrevented: false,
      isTrusted: false,
      target: null,
      currentTarget: null,
      timeStamp: now(),
      isPropagationStopped: false,
      isStoppedAtOnce: false,
      isInPassiveListener: false,
    };
  }

  static {
    stateOf = (event) => event.#state;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, "type");
    if (this.#state.currentTarget !== null) return;
    Object.assign(this.#state, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  preventDefault() {
    if (this.#state.cancelable && !this.#state.isInPassiveListener) this.#state.defaultPrevented = true;
  }

  stopPropagation() {
    this.#state.isPropagationStopped = true;
  }

  stopImmediatePropagation() {
    this.#state.isPropagationStopped = true;
    this.#state.isStoppedAtOnce = true;
  }

  composedPath() {
    return this.#state.currentTarget === null ? [] : [this.#state.currentTarget];
  }

  get srcElement() {
    return this.#state.target;
  }

  get returnValue() {
    return !this.#state.defaultPrevented;
  }

  get eventPhase() {
    return this.#state.currentTarget === null ? PHASES.NONE : PHASES.AT_TARGET;
  }

  get cancelBubble() {
    return this.#state.isPropagationStopped;
  }

  set cancelBubble(value) {
    if (value) this.stopPropagation();
  }
}

for (const name of "type bubbles cancelable composed defaultPrevented isTrusted target currentTarget timeStamp".split(
  " ",
)) {
  Object.defineProperty(Event.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
for (const [name, value] of Object.entries(PHASES)) Object.defineProperty(Event, name, { value, enumerable: true });

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, "type");
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

/** A listener's error does not reach the code that dispatched the event. */
function reportUncaught(error) {
  nextTick(() => {
    throw error;
  });
}

/** The listeners of one target. A list is never shortened in place. */
class Listeners {
  #byType = new Map();
  _maxListeners = undefined;
  /** It is called with a type and its new number of listeners. */
  onChange = null;

  entries(type) {
    return this.#byType.get(type) ?? [];
  }

  types() {
    return [...this.#byType.keys()];
  }

  list(type) {
    return this.entries(type).map((entry) => entry.callback);
  }

  #find(type, callback, capture) {
    return this.entries(type).find((entry) => entry.callback === callback && entry.capture === capture);
  }

  /** A listener with `argumentOf` is called with what that gives for an event, and not with the event. */
  add(type, callback, { capture = false, once = false, passive = false, isUnstoppable = false, argumentOf = null }) {
    if (this.#find(type, callback, capture) !== undefined) return;
    const entries = this.entries(type);
    entries.push({ callback, capture, once, passive, isUnstoppable, argumentOf, isRemoved: false });
    this.#byType.set(type, entries);
    this.onChange?.(type, entries.length);
  }

  remove(type, callback, capture = false) {
    const removed = this.#find(type, callback, capture);
    if (removed === undefined) return;
    removed.isRemoved = true;
    const rest = this.entries(type).filter((entry) => entry !== removed);
    if (rest.length === 0) this.#byType.delete(type);
    else this.#byType.set(type, rest);
    this.onChange?.(type, rest.length);
  }

  dispatch(target, event) {
    const state = stateOf(event);
    state.target = target;
    state.currentTarget = target;
    for (const entry of this.entries(state.type).slice()) {
      if (entry.isRemoved || (state.isStoppedAtOnce && !entry.isUnstoppable)) continue;
      const { callback } = entry;
      if (entry.once) this.remove(state.type, callback, entry.capture);
      state.isInPassiveListener = entry.passive;
      try {
        const argument = entry.argumentOf === null ? event : entry.argumentOf(event);
        const result =
          typeof callback === "function" ? callback.call(target, argument) : callback.handleEvent?.(argument);
        if (typeof result?.then === "function") result.then(undefined, reportUncaught);
      } catch (error) {
        reportUncaught(error);
      }
    }
    state.isInPassiveListener = false;
    state.currentTarget = null;
  }
}

function isListener(listener) {
  if (listener === undefined || listener === null) return false;
  if (typeof listener === "function" || typeof listener === "object") return true;
  throw errors().invalidArgType("listener", "EventListener", listener);
}

const capturesBy = (options) => (typeof options === "boolean" ? options : Boolean(options?.capture));

class EventTarget {
  #listeners = new Listeners();

  static {
    listenersOf = (value) => (Object(value) === value && #listeners in value ? value.#listeners : undefined);
  }

  addEventListener(type, listener, options = undefined) {
    requireArguments(arguments.length, "type", "listener");
    const { once, passive, signal, [UNSTOPPABLE]: isUnstoppable } = options ?? {};
    validateAbortSignal(signal, "options.signal");
    if (!isListener(listener) || signal?.aborted) return;
    const capture = capturesBy(options);
    const remove = () => this.#listeners.remove(`${type}`, listener, capture);
    signal?.addEventListener("abort", remove, { once: true, [UNSTOPPABLE]: true });
    this.#listeners.add(`${type}`, listener, { capture, once, passive, isUnstoppable });
  }

  removeEventListener(type, listener, options = undefined) {
    requireArguments(arguments.length, "type", "listener");
    if (isListener(listener)) this.#listeners.remove(`${type}`, listener, capturesBy(options));
  }

  dispatchEvent(event) {
    requireArguments(arguments.length, "event");
    if (!(event instanceof Event)) throw errors().invalidArgType("event", "Event", event);
    if (stateOf(event).currentTarget !== null) {
      throw errors().codedError(Error, "ERR_EVENT_RECURSION", `The event "${event.type}" is already being dispatched`);
    }
    this.#listeners.dispatch(this, event);
    return !event.defaultPrevented;
  }
}

/** Dispatches an event of the library's own. */
function fire(target, event) {
  stateOf(event).isTrusted = true;
  listenersOf(target).dispatch(target, event);
}

/** Defines a property such as `onabort`. */
function defineEventHandler(prototype, type) {
  const handlers = new WeakMap();
  function callHandler(event) {
    return handlers.get(this).call(this, event);
  }
  Object.defineProperty(prototype, `on${type}`, {
    configurable: true,
    enumerable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (typeof handler === "function") {
        handlers.set(this, handler);
        listenersOf(this).add(type, callHandler, {});
      } else {
        handlers.delete(this);
        listenersOf(this).remove(type, callHandler);
      }
    },
  });
}

defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
defineInterface(CustomEvent);
defineInterface(EventTarget, []);

module.exports = { CustomEvent, Event, EventTarget, UNSTOPPABLE, defineEventHandler, fire, listenersOf };
