// structuredClone and ports know the library's own classes, and errors of the web's functions are DOMExceptions.
const { markAsUncloneable, markAsUntransferable, receiveMessageOnPort } = require("worker_threads");

function attempt(label, run) {
  try {
    console.log(label, run());
  } catch (error) {
    console.log(label, error.name, error instanceof DOMException, error.code);
  }
}

attempt("plain", () => structuredClone({ a: [1], b: new Map([[1, 2]]) }));
attempt("function", () => structuredClone(() => {}));
attempt("atob", () => atob("*"));
attempt("btoa", () => require("buffer").btoa("\u0100"));
attempt("both", () => atob(btoa("caf\xe9")));
for (const value of [new URL("http://a/"), new URLSearchParams(), new ReadableStream(), new WritableStream()]) {
  attempt(value.constructor.name, () => structuredClone({ value }));
}
for (const { name, prototype } of [URL, Blob, File, ReadableStream, MessagePort]) {
  attempt(`heir of ${name}`, () => structuredClone(Object.create(prototype)));
}
attempt("event", () => structuredClone(new Event("a")));
attempt("exception", () => {
  const copy = structuredClone(new DOMException("gone", "NotFoundError"));
  return [copy instanceof DOMException, copy.name, copy.message, copy.code];
});

const marked = {};
markAsUncloneable(marked);
attempt("marked", () => structuredClone([marked]));
const buffer = new ArrayBuffer(4);
markAsUntransferable(buffer);
attempt("kept", () => structuredClone(buffer, { transfer: [buffer] }));
console.log(buffer.byteLength);

const blob = new Blob(["bytes"], { type: "a/b" });
const { port1, port2 } = new MessageChannel();
port1.postMessage({ first: blob, again: blob, file: new File(["text"], "name", { lastModified: 3 }) });
const { first, again, file } = receiveMessageOnPort(port2).message;
console.log(first === again, first === blob, first.type, file.name, file.lastModified, file instanceof File);
Promise.all([first.text(), file.text()]).then(console.log);
