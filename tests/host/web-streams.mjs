import { Duplex, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";
import * as web from "node:stream/web";
import { setImmediate as nextTurn } from "node:timers/promises";
import { gunzipSync } from "node:zlib";

const show = async (label, action) => console.log(label, await Promise.try(action).catch((e) => e.code ?? e.message));
const all = (stream) => Array.fromAsync(stream);

await show("globals", () => ["ReadableStream", "TextDecoderStream"].every((name) => web[name] === globalThis[name]));
await show("pulls up to the mark", async () => {
  let pulls = 0;
  const stream = new ReadableStream(
    { pull: (c) => c.enqueue(++pulls) },
    new CountQueuingStrategy({ highWaterMark: 3 }),
  );
  await nextTurn();
  const before = pulls;
  const { value } = await stream.getReader().read();
  await nextTurn();
  return [before, value, pulls, stream.locked];
});
await show("second reader", () => [new ReadableStream()].map((stream) => [stream.getReader(), stream.getReader()]));
await show("released read", () => {
  const reader = new ReadableStream().getReader();
  const read = reader.read();
  reader.releaseLock();
  return read;
});
await show("break cancels", async () => {
  const log = [];
  for await (const chunk of new ReadableStream({ pull: (c) => c.enqueue(1), cancel: () => log.push("cancel") })) {
    if (log.push(chunk) === 2) break;
  }
  return log;
});
await show("tee", () => Promise.all(ReadableStream.from([1, 2, 3]).tee().map(all)));
await show("tee cancels", async () => {
  let reasons;
  const [a, b] = new ReadableStream({ cancel: (it) => (reasons = it) }).tee();
  await Promise.all([a.cancel("a"), b.cancel("b")]);
  return reasons;
});
await show("own buffers", async () => {
  let next = 0;
  const pull = (controller) => {
    const request = controller.byobRequest;
    if (next === 6) controller.close();
    else request.view[0] = ++next;
    request.respond(request.view[0] === 0 ? 0 : 1);
  };
  const reader = new ReadableStream({ type: "bytes", pull }).getReader({ mode: "byob" });
  const given = new Uint16Array(4);
  return [await reader.read(given), given.length, await reader.read(new Uint8Array(8), { min: 8 })];
});
await show("writer", async () => {
  const log = [];
  const sink = { write: (chunk) => nextTurn().then(() => log.push(chunk)), close: () => log.push("close") };
  const writer = new WritableStream(sink, { highWaterMark: 2 }).getWriter();
  for (const chunk of "abc") log.push((writer.write(chunk), writer.desiredSize));
  await writer.ready;
  log.push("ready");
  await writer.close();
  return log;
});
await show("abort waits for a write", async () => {
  const log = [];
  const writer = new WritableStream({ write: () => nextTurn(), abort: (reason) => log.push(reason) }).getWriter();
  await nextTurn();
  const results = await Promise.allSettled([writer.write(1), writer.write(2), writer.abort("stop"), writer.closed]);
  return [log, results.map(({ reason }) => reason)];
});
await show("a failed sink cancels the source", async () => {
  const source = new ReadableStream({ pull: (c) => c.enqueue(1), cancel: ({ message }) => console.log(message) });
  await source.pipeTo(new WritableStream({ write: () => Promise.reject(new Error("full")) }));
});
await show("a failed transform", () => {
  const failing = new TransformStream({ transform: () => Promise.reject(new Error("bad chunk")) });
  return all(ReadableStream.from("ab").pipeThrough(failing));
});
await show("signal", () => new ReadableStream().pipeTo(new WritableStream(), { signal: AbortSignal.abort() }));
await show("flush", () => {
  const doubling = new TransformStream({ transform: (n, c) => c.enqueue(n * 2), flush: (c) => c.enqueue("end") });
  return all(ReadableStream.from([1, 2, 3]).pipeThrough(new TransformStream()).pipeThrough(doubling));
});
await show("codecs", () => {
  const stages = [new TextEncoderStream(), new CompressionStream("deflate"), new DecompressionStream("deflate")];
  const source = ReadableStream.from(["é\ud83d", "\ude00"]);
  return text([...stages, new TextDecoderStream()].reduce((stream, stage) => stream.pipeThrough(stage), source));
});
await show("blob", async () => {
  const chunks = await all(new Blob(["fan", "jet"]).stream().pipeThrough(new CompressionStream("gzip")));
  return `${gunzipSync(Buffer.concat(chunks))}`;
});
await show("adapters", async () => {
  const log = [];
  const sink = Writable.toWeb(new Writable({ write: (chunk, _, done) => (log.push(`${chunk}`), done()) }));
  await pipeline(Readable.toWeb(Readable.from(["a", "b"])), Duplex.fromWeb(new TransformStream()), sink);
  return [log.join(""), await text(Readable.fromWeb(new Blob(["c"]).stream()))];
});
await show("finished", () => finished(new ReadableStream({ start: (c) => c.error(new Error("broken")) })));
