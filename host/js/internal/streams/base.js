// `Stream`, the base of all streams, which old packages extend directly.
"use strict";

const EventEmitter = require("events");

/** Streams are no classes, since packages call their constructors on objects of their own. */
function inherit(Child, Parent) {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
}

/** Gives `target` the methods and accessors of `members`. */
function defineMembers(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(target, key, { ...descriptor, enumerable: "value" in descriptor });
  }
}

/** Makes each function among the `options` the method that `names` has for it: `read` becomes `_read`. */
function adoptMethods(stream, options, names) {
  for (const name of names) {
    if (typeof options?.[name] === "function") stream[`_${name}`] = options[name];
  }
}

function Stream(options) {
  EventEmitter.call(this, options);
}
inherit(Stream, EventEmitter);

/** This is for a source that only emits events. `Readable` has its own. */
Stream.prototype.pipe = function pipe(destination, options) {
  const { Subscriptions } = require("internal/events/waiting");
  const subscriptions = new Subscriptions();
  subscriptions.add(this, "data", (chunk) => {
    if (destination.writable && destination.write(chunk) === false) this.pause?.();
  });
  subscriptions.add(destination, "drain", () => {
    if (this.readable) this.resume?.();
  });
  const endsDestination = !destination._isStdio && options?.end !== false;
  subscriptions.add(this, "end", () => {
    subscriptions.clear();
    if (endsDestination) destination.end();
  });
  subscriptions.add(this, "close", () => {
    subscriptions.clear();
    if (endsDestination) destination.destroy?.();
  });
  subscriptions.add(destination, "close", () => subscriptions.clear());
  for (const stream of [this, destination]) {
    subscriptions.add(stream, "error", (error) => {
      subscriptions.clear();
      if (stream.listenerCount("error") === 0) stream.emit("error", error);
    });
  }
  destination.emit("pipe", this);
  return destination;
};

module.exports = { Stream, adoptMethods, defineMembers, inherit };
