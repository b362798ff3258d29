// Each scene prints the events of its streams, in order.
const stream = require("node:stream");
const { finished, pipeline } = require("node:stream/promises");
const consumers = require("node:stream/consumers");

const { Duplex, PassThrough, Readable, Transform, Writable } = stream;
const EVENTS = ["data", "end", "finish", "prefinish", "close", "error", "drain", "pause", "resume", "pipe", "unpipe"];

let trace = [];
const describe = (value) => (value instanceof Error ? (value.code ?? value.message) : String(value));
const note = (...values) => void trace.push(values.map(describe).join(":"));
const noting = (name) => (error) => note(name, error);

function watch(name, watched) {
  const { emit } = watched;
  watched.emit = (type, ...args) => {
    if (EVENTS.includes(type)) note(`${name}.${type}`, ...(type === "data" || type === "error" ? args : []));
    return emit.call(watched, type, ...args);
  };
  return watched.on("error", () => {});
}

function source(chunks, options) {
  const rest = [...chunks, null];
  return watch("r", new Readable({ read() { this.push(rest.shift()); }, ...options }));
}

function sink(options, defer = (callback) => callback()) {
  const write = (chunk, _encoding, callback) => {
    note("write", chunk);
    defer(callback);
  };
  return watch("w", new Writable({ write, ...options }));
}

const upper = () => new Transform({ transform: (chunk, _encoding, done) => done(null, `${chunk}`.toUpperCase()) });

const scenes = {
  flowing: () => source(["a", "b"]).on("data", () => {}),
  readable() {
    const input = source(["ab", "cd", "e"]);
    input.on("readable", () => note("readable", input.read(3), input.readableLength));
  },
  readAll() {
    const input = source([]);
    input.push("a");
    input.push("b");
    input.unshift("c");
    note(input.read(), input.read(), input.read());
  },
  decoding: () => source([Buffer.of(0xe2, 0x82), Buffer.of(0xac, 0xe2)], { encoding: "utf8" }).resume(),
  pausing() {
    const input = source(["a", "b"]).once("data", () => {
      note(input.pause().isPaused(), input.readableFlowing);
      setImmediate(() => input.resume());
    });
  },
  badPushes() {
    source([]).push(5);
    const input = source([]);
    input.push(null);
    input.push("late");
    watch("bare", new Readable()).resume();
  },
  syncWrites() {
    const output = sink({ highWaterMark: 2 });
    note(output.write("abc", noting("first")), output.write("d"));
    output.end("e", noting("ended"));
    note(output.writableEnded, output.writableFinished, output.writable);
  },
  slowWrites() {
    const output = sink({ highWaterMark: 2, final: (done) => note("final") ?? setImmediate(done) }, setImmediate);
    note(output.write("a", noting("first")), output.write("b", noting("second")), output.writableNeedDrain);
    output.on("drain", () => output.end());
  },
  corked() {
    const output = sink({ writev: (writes, done) => note("writev", writes.map(({ chunk }) => chunk)) ?? done() });
    output.cork();
    output.write("a", noting("a"));
    output.write("62", "hex");
    note(output.writableLength, output.writableCorked);
    output.end();
  },
  writeAfterEnd: () => void sink().end(noting("ended")).write("a", noting("late")),
  failedWrite() {
    const output = sink({}, (done) => setImmediate(done, new Error("full")));
    output.write("a", noting("a"));
    output.write("b", noting("b"));
    output.end(noting("ended"));
  },
  destroyed() {
    const output = sink({ destroy: (error, done) => note("destroy", error) ?? done(error) }, setImmediate);
    output.write("a", noting("a"));
    output.write("b", noting("b"));
    note(output.destroy(new Error("stop")).errored, output.writableAborted, output.closed);
    output.write("c", noting("c"));
  },
  constructed() {
    const construct = (done) => note("construct") ?? setImmediate(done);
    source(["a"], { construct }).pipe(sink({ construct }));
  },
  failedConstruct: () => sink({ construct: (done) => done(new Error("no")) }).end("a", noting("ended")),
  piped: () => source(["a", "b"]).pipe(watch("t", upper())).pipe(sink()),
  backPressure: () => source(["a", "b", "c"], { highWaterMark: 1 }).pipe(sink({ highWaterMark: 1 }, setImmediate)),
  twoDestinations() {
    const input = source(["a", "b"]);
    input.pipe(sink({ highWaterMark: 1 }, setImmediate));
    input.pipe(sink(), { end: false });
  },
  pipeError: () => source(["a", "b"]).pipe(sink({}, (done) => done(new Error("bad")))),
  flush: () => watch("t", new PassThrough({ flush: (done) => done(null, "z") })).end("a").resume(),
  halfOpen: () => watch("d", new Duplex({ allowHalfOpen: false, read() { this.push(null); } })).resume(),
  oldStyle() {
    function Old() {
      Transform.call(this, { objectMode: true });
    }
    Object.setPrototypeOf(Old.prototype, Transform.prototype);
    Old.prototype._transform = (value, _encoding, done) => done(null, value + 1);
    note(new Old() instanceof Writable, Writable() instanceof Duplex, Readable() instanceof stream);
    watch("o", new Old()).end(1).resume();
  },
  legacyPipe() {
    const old = new stream();
    old.pipe(sink());
    old.emit("data", "a");
    old.emit("end");
  },
  pipeline: () => void stream.pipeline(source(["a"]), watch("t", upper()), sink(), noting("done")),
  pipelineError: () => void stream.pipeline(source(["a"]), sink({}, (done) => done(new Error("bad"))), noting("done")),
  prematureClose() {
    const input = watch("r", new PassThrough());
    stream.pipeline(input, sink(), noting("done"));
    input.destroy();
  },
  async generators() {
    async function* double(chunks) {
      for await (const chunk of chunks) yield `${chunk}${chunk}`;
    }
    note(await pipeline(["a", "b"], double, upper(), consumers.text));
    await pipeline(Readable.from(["c"]), double, sink());
    await pipeline(new PassThrough(), new PassThrough(), { signal: AbortSignal.abort() }).catch(note);
    note(await consumers.text(stream.compose(double, upper()).end("d")));
    note(await consumers.text(Readable.from(["e"]).compose(double)));
    note(await consumers.json(Duplex.from(Promise.resolve("[1]"))), await consumers.buffer(Readable.from("fg")));
  },
  async finished() {
    await finished(sink().end());
    await finished(source([]).destroy()).catch(note);
    await finished(stream.addAbortSignal(AbortSignal.abort(), sink())).catch(note);
  },
  async iteration() {
    const input = source([1, 2, 3], { objectMode: true });
    for await (const value of input.iterator({ destroyOnReturn: false })) if (value === 1) break;
    for await (const value of input) if (value === 2) break;
    note(input.destroyed);
  },
  async operators() {
    const numbers = () => Readable.from([1, 2, 3, 4]);
    const slowly = (n) => new Promise((resolve) => setTimeout(resolve, 5 - n, n * 2));
    note(await numbers().map(slowly, { concurrency: 3 }).filter((n) => n > 2).drop(1).take(1).toArray());
    note(await numbers().flatMap((n) => [n, n]).reduce((sum, n) => sum + n));
    note(await numbers().some((n) => n > 3), await numbers().every((n) => n > 3), await numbers().find((n) => n > 1));
    await numbers().forEach(() => Promise.reject(new Error("each"))).catch(note);
    await Readable.from([null]).toArray().catch(note);
  },
  async pair() {
    const [left, right] = stream.duplexPair();
    left.end("ping");
    note(await consumers.text(right.end()));
  },
};

async function main() {
  for (const [name, scene] of Object.entries(scenes)) {
    trace = [];
    await scene();
    for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
    console.log(`${name}: ${trace.join(" ")}`);
  }
}
main();
