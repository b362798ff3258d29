// A store follows each kind of asynchronous work, and reaches no other.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { EventEmitter } from "node:events";
import { readFile, stat } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const storage = new AsyncLocalStorage();
const viaCallback = (start) => new Promise((resolve) => start(() => resolve(storage.getStore())));

async function visit() {
  const seen = [storage.getStore()];
  await null;
  seen.push(storage.getStore());
  await sleep(1);
  await { then: (resolve) => resolve(seen.push(storage.getStore())) };
  for (const start of [setTimeout, setImmediate, process.nextTick, queueMicrotask]) seen.push(await viaCallback(start));
  seen.push(await viaCallback((done) => stat(".", done)), await viaCallback((done) => readFile("no", done)));
  await Promise.all([1, sleep(1)]).finally(() => seen.push(storage.getStore()));
  for await (const store of (async function* () { yield await viaCallback(setImmediate); })()) seen.push(store);
  return seen.join("");
}
console.log(await Promise.all([storage.run("a", visit), storage.run("b", visit), visit()]), storage.getStore());

// A handler has the store of whoever added it, not of whoever settled the promise.
const { promise, resolve } = Promise.withResolvers();
const handlers = [promise.then(() => storage.getStore()), storage.run("adder", () => promise.then(() => storage.getStore()))];
storage.run("settler", resolve);
console.log(await Promise.all(handlers));

async function enterLate() {
  await 0;
  storage.enterWith("inner");
  await 0;
  return storage.getStore();
}
let leaks = 0;
await storage.run("outer", async () => {
  for (let round = 0; round < 3000; round++) {
    if ((await enterLate()) !== "inner" || storage.getStore() !== "outer") leaks++;
  }
});
console.log(leaks);

const emitter = new EventEmitter();
storage.run("bound", () => emitter.on("x", AsyncResource.bind(() => console.log(storage.getStore()))));
const inSnapshot = storage.run("snapshot", AsyncLocalStorage.snapshot);
emitter.emit("x");
console.log(inSnapshot(() => storage.getStore()), storage.run(1, () => storage.exit(() => storage.getStore())));
