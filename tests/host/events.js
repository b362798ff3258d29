const EventEmitter = require("node:events");

const log = (...values) => console.log(values.map(String).join(" "));
const logError = (error) => log(error.name, error.code, error.message);
function attempt(action) {
  try {
    action();
  } catch (error) {
    logError(error);
  }
}

function Old() {
  EventEmitter.call(this);
}
Object.setPrototypeOf(Old.prototype, EventEmitter.prototype);

const emitter = new Old();
const second = () => log("second");
emitter.on("removeListener", (type) => log("removed", type));
emitter.on("newListener", (type, listener) => log("added", type, listener.name));
emitter.once("a", function first(...args) {
  log("first", this === emitter, args);
  emitter.off("a", second).on("a", function late() {});
});
emitter.on("a", second).prependListener("a", () => log("zeroth"));
log(emitter.emit("a", 1, 2), emitter.emit("b"), emitter.listenerCount("a"), emitter.eventNames());
emitter.removeAllListeners();
log(emitter._eventsCount, emitter.getMaxListeners());
emitter.on(EventEmitter.errorMonitor, (error) => log("monitor", error));
attempt(() => emitter.emit("error", new RangeError("thrown")));
attempt(() => emitter.emit("error", "text"));
attempt(() => emitter.on("a", 1));
attempt(() => emitter.setMaxListeners(-1));

const target = new EventTarget();
const controller = new AbortController();
target.addEventListener("x", (event) => log("once", event.detail, event.eventPhase, event.target === target), { once: true });
target.addEventListener("x", { handleEvent: (event) => event.preventDefault() }, { signal: controller.signal });
target.addEventListener("x", (event) => event.stopImmediatePropagation());
target.addEventListener("x", () => log("not reached"));
const dispatch = () => target.dispatchEvent(new CustomEvent("x", { detail: 7, cancelable: true }));
log(dispatch(), EventEmitter.getEventListeners(target, "x").length);
const follower = AbortSignal.any([controller.signal, new AbortController().signal]);
follower.onabort = (event) => log("follower", event.type, event.isTrusted);
controller.signal.addEventListener("abort", () => log("source", follower.aborted));
controller.abort();
log(dispatch(), follower.reason instanceof DOMException, follower.reason instanceof Error);
attempt(() => follower.throwIfAborted());
attempt(() => new AbortSignal());
attempt(() => new Event());
attempt(() => target.dispatchEvent({}));

async function main() {
  const source = new EventEmitter({ captureRejections: true });
  source.on("fail", async () => Promise.reject(new Error("captured")));
  source.emit("fail");
  await EventEmitter.once(source, "never").catch(logError);
  await EventEmitter.once(source, "never", { signal: AbortSignal.abort() }).catch(logError);

  const values = EventEmitter.on(source, "value", { close: ["done"] });
  source.emit("value", 1, 2);
  setTimeout(() => source.emit("value", 3) && source.emit("done"));
  for await (const value of values) log(value);
  log(source.eventNames());

  const timer = setTimeout(() => {}, 5000);
  const signal = AbortSignal.timeout(1);
  await EventEmitter.once(signal, "abort");
  logError(signal.reason);
  clearTimeout(timer);
}
main();
