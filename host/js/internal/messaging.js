// `MessageChannel`, `MessagePort` and `MessageEvent` (HTML 9.4).
// There are no other threads, so a port keeps the program alive only while a message is on its way to it.
"use strict";

const { setTimer, waitForTimer } = require("native/scheduling");
const { clone, defineCopier, ...marks } = require("internal/clone");
const { Event, EventTarget, defineEventHandler, fire, listenersOf } = require("internal/events/target");
const Queue = require("internal/queue");
const { INTERNAL, defineInterface, requireArguments } = require("internal/web");

const errors = () => require("internal/errors");

/** It follows the last message. */
const CLOSE = Symbol("close");

let entangle;
let receiveMessageOnPort;

class MessageEvent extends Event {
  #fields;

  constructor(type, options = undefined) {
    super(type, options);
    const { data = null, origin = "", lastEventId = "", source = null, ports = [] } = options ?? {};
    this.#fields = { data, origin: `${origin}`, lastEventId: `${lastEventId}`, source, ports: [...ports] };
  }

  static {
    defineCopier((object) => #fields in object);
    for (const name of ["data", "origin", "lastEventId", "source", "ports"]) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get() {
          return this.#fields[name];
        },
      });
    }
  }
}

/** A listener that was added in an emitter's way gets only the message. */
const argumentOf = (event) => (event instanceof MessageEvent ? event.data : event);

class MessagePort extends EventTarget {
  #peer = null;
  #inbox = new Queue();
  #isStarted = false;
  #timerCount = 0;
  #isReferenced = false;

  constructor(key = undefined) {
    if (key !== INTERNAL) throw errors().codedError(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor");
    super();
    listenersOf(this).onChange = (type, count) => {
      if (type !== "message" || count > 1) return;
      this.#isReferenced = count > 0;
      this.#isStarted = count > 0;
      this.#schedule();
    };
  }

  static {
    defineCopier((object) => #peer in object);
    entangle = (first, second) => {
      first.#peer = second;
      second.#peer = first;
    };
    receiveMessageOnPort = (port) => {
      if (!(port instanceof MessagePort)) throw errors().invalidArgType("port", "MessagePort", port);
      return port.#inbox.length > 0 && port.#inbox.peek() !== CLOSE ? { message: port.#inbox.shift() } : undefined;
    };
  }

  postMessage(message, options = undefined) {
    requireArguments(arguments.length, "message");
    const transfer = [...(options?.[Symbol.iterator] ? options : (options?.transfer ?? []))];
    if (transfer.some((item) => item instanceof MessagePort)) throw errors().unsupported("the transfer of ports");
    const copy = clone(message, transfer);
    this.#peer?.#receive(copy);
  }

  #receive(message) {
    this.#inbox.push(message);
    this.#schedule();
  }

  #canDeliver() {
    return this.#inbox.length > 0 && (this.#isStarted || this.#inbox.peek() === CLOSE);
  }

  /** Each message has a timer of its own, so that the jobs which one queues run before the next comes. */
  #schedule() {
    while (this.#timerCount < this.#inbox.length && this.#canDeliver()) {
      this.#timerCount++;
      const timer = setTimer(0, () => this.#deliver());
      if (!this.#isReferenced && this.#peer !== null) waitForTimer(timer, false);
    }
  }

  #deliver() {
    this.#timerCount--;
    if (!this.#canDeliver()) return;
    const data = this.#inbox.shift();
    fire(this, data === CLOSE ? new Event("close") : new MessageEvent("message", { data }));
  }

  start() {
    this.#isStarted = true;
    this.#schedule();
  }

  close(callback = undefined) {
    if (typeof callback === "function") this.once("close", callback);
    const peer = this.#peer;
    if (peer === null) return;
    this.#peer = null;
    peer.#peer = null;
    this.#inbox.takeAll();
    this.#receive(CLOSE);
    peer.#receive(CLOSE);
  }

  ref() {
    this.#isReferenced = true;
  }

  unref() {
    this.#isReferenced = false;
  }

  hasRef() {
    return this.#isReferenced;
  }

  on(type, listener) {
    listenersOf(this).add(type, listener, { argumentOf });
    return this;
  }

  once(type, listener) {
    listenersOf(this).add(type, listener, { argumentOf, once: true });
    return this;
  }

  off(type, listener) {
    listenersOf(this).remove(type, listener);
    return this;
  }

  removeAllListeners(type = undefined) {
    for (const each of type === undefined ? this.eventNames() : [type]) {
      for (const listener of listenersOf(this).list(each)) this.off(each, listener);
    }
    return this;
  }

  listenerCount(type) {
    return listenersOf(this).entries(type).length;
  }

  eventNames() {
    return listenersOf(this).types();
  }
}
MessagePort.prototype.addListener = MessagePort.prototype.on;
MessagePort.prototype.removeListener = MessagePort.prototype.off;

class MessageChannel {
  port1 = new MessagePort(INTERNAL);
  port2 = new MessagePort(INTERNAL);

  constructor() {
    entangle(this.port1, this.port2);
  }
}

defineEventHandler(MessagePort.prototype, "message");
defineEventHandler(MessagePort.prototype, "messageerror");
defineInterface(MessageEvent);
defineInterface(MessagePort);

module.exports = {
  MessageChannel,
  MessageEvent,
  MessagePort,
  ...marks,
  receiveMessageOnPort,
};
