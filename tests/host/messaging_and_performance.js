const { performance: imported, PerformanceObserver } = require("node:perf_hooks");

const show = (...values) => console.log(JSON.stringify(values));

const observer = new PerformanceObserver((list) => {
  show(list.getEntries().map(({ name }) => name), list.getEntriesByType("function")[0].detail);
  observer.disconnect();
  exchange();
});
observer.observe({ entryTypes: ["measure", "function"] });
show(imported === performance, performance.now() <= performance.now(), Math.abs(performance.timeOrigin - Date.now()) < 6e4);
show(performance.mark("a", { startTime: 2, detail: [1] }), performance.mark("b", { startTime: 5 }).entryType);
show(performance.measure("ab", "a", "b"), performance.measure("before", { end: "a", duration: 1 }));
show(performance.timerify(Math.max)(1, 2), performance.getEntries().map(({ name }) => name));
performance.clearMarks("a");
try {
  performance.measure("gone", "a");
} catch (error) {
  show(error.name, error.message, performance.getEntriesByName("b").length);
}

function exchange() {
  const { port1, port2 } = new MessageChannel();
  const sent = { bytes: new Uint8Array([7]) };
  port1.postMessage(sent, [sent.bytes.buffer]);
  port1.postMessage("second");
  show(sent.bytes.length, port2.hasRef());
  port2.onmessage = (event) => {
    show(event.type, event.data, event instanceof MessageEvent, port2.hasRef());
    queueMicrotask(() => show("job"));
    if (event.data === "second") port2.postMessage("reply");
  };
  port1.once("message", (value) => {
    show(value);
    port1.close();
  });
  port2.on("close", () => show("closed"));

  const idle = new MessageChannel();
  idle.port1.onmessage = show;
  idle.port1.unref();
}
