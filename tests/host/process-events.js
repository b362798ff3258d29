// Errors that nothing catches, signals, timers that do not keep the process alive, and the events of its end.
process.on("uncaughtException", (error, origin) => console.log("caught", error.message, origin));
process.once("unhandledRejection", (reason, promise) => console.log("rejected", reason, promise instanceof Promise));
process.once("beforeExit", () => setImmediate(() => console.log("more work")));
process.on("exit", (code) => {
  console.log("exit", code);
  process.exitCode = 0;
});

process.env.COUNT = 5;
console.log(typeof process.env.COUNT, String(process), process.exitCode, process.execPath === process.argv[0]);
process.exitCode = "3";

Promise.reject(1);
process.nextTick(() => {
  process.nextTick(() => console.log("next tick"));
  throw new Error("in a tick");
});

function later() {
  const skipped = setTimeout(() => console.log("never"), 1);
  clearTimeout(+skipped);
  let ticks = 0;
  const interval = setInterval(() => {
    if (++ticks < 3) throw new Error(`tick ${ticks}`);
    clearInterval(interval);
    signal();
  }, 1);
}

function signal() {
  const alive = setTimeout(() => console.log("no signal came"), 20_000);
  process.once("SIGUSR2", (name) => {
    console.log(name, alive.hasRef(), alive.unref().hasRef());
    Promise.reject(new Error("second"));
    neverEarly();
  });
  process.kill(process.pid, "SIGUSR2");
}

function neverEarly() {
  setImmediate(() => {});
  for (const end = performance.now() + 30; performance.now() < end; );
  const start = performance.now();
  setTimeout(() => console.log("waited", performance.now() - start > 18), 20);
}

setTimeout(later, 5);
throw new Error("at the top");
