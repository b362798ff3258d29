// `AbortController` and `AbortSignal` (the DOM standard).
"use strict";

const { Event, EventTarget, defineEventHandler, fire, listenersOf } = require("internal/events/target");
const { validateInteger } = require("internal/validators");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");

const domException = (message, name) => new (require("internal/dom_exception").DOMException)(message, name);
const defaultReason = () => domException("This operation was aborted", "AbortError");

let abort;

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason;
  /** For a signal from `any`, those that it follows. None of them is from `any`. */
  #sources = null;
  /** Weak references to the signals that follow this one, so that a long-lived signal does not keep them all. */
  #followers = [];
  #followersAtNextSweep = 16;
  /** The followers that have listeners, and so must stay. */
  #heardFollowers = null;

  constructor(key = undefined) {
    requireInternal(key);
    super();
    listenersOf(this)._maxListeners = 0;
  }

  static {
    abort = (signal, reason) => {
      const all = [signal, ...signal.#followers.splice(0).map((follower) => follower.deref())];
      const affected = all.filter((each) => each !== undefined && !each.#isAborted);
      for (const each of affected) {
        each.#isAborted = true;
        each.#reason = reason;
        each.#setHeard(false);
      }
      for (const each of affected) fire(each, new Event("abort"));
    };
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    validateInteger(delay, "delay", 0, 2 ** 32 - 1);
    const signal = new AbortSignal(INTERNAL);
    const expire = () => abort(signal, domException("The operation was aborted due to timeout", "TimeoutError"));
    require("timers").setTimeout(expire, delay).unref();
    return signal;
  }

  static any(signals) {
    const { codedError } = require("internal/errors");
    const invalid = (message) => codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
    if (typeof signals?.[Symbol.iterator] !== "function") throw invalid("signals can not be converted to sequence.");
    const list = [...signals];
    const wrongIndex = list.findIndex((signal) => !(signal instanceof AbortSignal));
    if (wrongIndex >= 0) throw invalid(`signals[${wrongIndex}] is not of type AbortSignal.`);
    const aborted = list.find((signal) => signal.#isAborted);
    if (aborted !== undefined) return AbortSignal.abort(aborted.#reason);

    const follower = new AbortSignal(INTERNAL);
    follower.#sources = [...new Set(list.flatMap((signal) => signal.#sources ?? [signal]))];
    for (const source of follower.#sources) source.#addFollower(follower);
    listenersOf(follower).onChange = (type, count) => {
      if (type === "abort") follower.#setHeard(count > 0 && !follower.#isAborted);
    };
    return follower;
  }

  #addFollower(follower) {
    if (this.#followers.length >= this.#followersAtNextSweep) {
      this.#followers = this.#followers.filter((each) => each.deref()?.aborted === false);
      this.#followersAtNextSweep = 2 * this.#followers.length + 16;
    }
    this.#followers.push(new WeakRef(follower));
  }

  #setHeard(isHeard) {
    for (const source of this.#sources ?? []) {
      if (isHeard) (source.#heardFollowers ??= new Set()).add(this);
      else source.#heardFollowers?.delete(this);
    }
  }

  get aborted() {
    return this.#isAborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason = defaultReason()) {
    abort(this.#signal, reason);
  }
}

defineEventHandler(AbortSignal.prototype, "abort");
defineInterface(AbortSignal, ["aborted"]);
defineInterface(AbortController, ["signal"]);

module.exports = { AbortController, AbortSignal };
