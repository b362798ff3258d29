// `node:diagnostics_channel`. The library itself publishes nothing.
"use strict";

const { nextTick } = require("native/scheduling");

const errors = () => require("internal/errors");
const validateFunction = (value, name) => require("internal/validators").validateFunction(value, name);

const TRACE_EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"];

const channels = new Map();

/** A subscriber's error does not reach the publisher. */
function reportUncaught(error) {
  nextTick(() => {
    throw error;
  });
}

class Channel {
  #subscribers = [];
  /** For each bound `AsyncLocalStorage`, the function that makes its store of a message. */
  #stores = new Map();

  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber) {
    validateFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        reportUncaught(error);
      }
    }
  }

  bindStore(storage, transform = (message) => message) {
    this.#stores.set(storage, transform);
  }

  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  runStores(message, fn, receiver, ...args) {
    let run = () => {
      this.publish(message);
      return fn.apply(receiver, args);
    };
    for (const [storage, transform] of this.#stores) {
      try {
        run = storage.run.bind(storage, transform(message), run);
      } catch (error) {
        reportUncaught(error);
      }
    }
    return run();
  }
}

function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw errors().invalidArgType("channel", ["string", "symbol"], name);
  return channels.get(name) ?? new Channel(name);
}

class TracingChannel {
  constructor(source) {
    if (typeof source !== "string" && Object(source) !== source) {
      throw errors().invalidArgType("nameOrChannels", ["string", "object", "TracingChannel"], source);
    }
    for (const event of TRACE_EVENTS) {
      const value = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source[event];
      if (!(value instanceof Channel)) throw errors().invalidArgType(`nameOrChannels.${event}`, "Channel", value);
      Object.defineProperty(this, event, { value });
    }
  }

  get hasSubscribers() {
    return TRACE_EVENTS.some((event) => this[event].hasSubscribers);
  }

  subscribe(handlers) {
    for (const event of TRACE_EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  unsubscribe(handlers) {
    return TRACE_EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** Runs `run` between `start` and `end`. */
  #trace(context, run) {
    return this.start.runStores(context, () => {
      try {
        return run();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(fn, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return fn.apply(receiver, args);
    return this.#trace(context, () => (context.result = fn.apply(receiver, args)));
  }

  tracePromise(fn, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return fn.apply(receiver, args);
    const observe = async (promise) => {
      try {
        return (context.result = await promise);
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.asyncStart.publish(context);
        this.asyncEnd.publish(context);
      }
    };
    return this.#trace(context, () => observe(fn.apply(receiver, args)));
  }

  traceCallback(fn, position = -1, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return fn.apply(receiver, args);
    const callback = args.at(position);
    validateFunction(callback, "callback");
    const observe = (callbackReceiver, outcome) => {
      if (outcome[0]) this.#fail(context, outcome[0]);
      else context.result = outcome[1];
      return this.asyncStart.runStores(context, () => {
        try {
          return callback.apply(callbackReceiver, outcome);
        } finally {
          this.asyncEnd.publish(context);
        }
      });
    };
    function observed(...outcome) {
      return observe(this, outcome);
    }
    return this.#trace(context, () => fn.apply(receiver, args.with(position, observed)));
  }
}

module.exports = {
  channel,
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (source) => new TracingChannel(source),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  Channel,
  ...require("internal/util/lacking")("diagnostics_channel", "BoundedChannel boundedChannel"),
};
