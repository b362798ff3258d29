const { AsyncLocalStorage } = require("node:async_hooks");
const diagnostics = require("node:diagnostics_channel");

const channel = diagnostics.channel("news");
const listener = (message, name) => console.log(name, { ...message });
diagnostics.subscribe("news", listener);
channel.publish({ id: 1 });
console.log(channel.hasSubscribers, channel.unsubscribe(listener), diagnostics.hasSubscribers("news"));

const storage = new AsyncLocalStorage();
channel.bindStore(storage, (message) => message.id);
console.log(channel.runStores({ id: 7 }, () => storage.getStore()), storage.getStore());

const tracing = diagnostics.tracingChannel("work");
for (const event of ["start", "end", "asyncStart", "asyncEnd", "error"]) tracing[event].subscribe(listener);

async function main() {
  console.log(tracing.traceSync((x) => x + 1, {}, null, 1));
  await tracing.tracePromise(() => Promise.reject("no")).catch(console.log);
  tracing.traceCallback((callback) => setImmediate(callback, null, 3), 0, {}, null, console.log);
}
main();
