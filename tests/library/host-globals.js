// The attributes, results and errors of the globals that the command adds.
function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    print(error);
  }
}

function outline(object) {
  return Reflect.ownKeys(object).map(key => {
    const { value, get, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(object, key);
    const flags = (writable ? "w" : "") + (enumerable ? "e" : "") + (configurable ? "c" : "");
    const length = typeof (value ?? get) === "function" ? `/${(value ?? get).length}` : "";
    return `${String(key)}${length}:${flags}`;
  });
}

const globals = outline(globalThis);
print(globals.slice(globals.indexOf("print/1:wc"), globals.indexOf("global:wc")).join(" "));
for (const object of [atob, TextEncoder, TextEncoder.prototype, TextDecoder.prototype]) {
  print(outline(object).join(" "));
}
print(atob, TextDecoder, new TextDecoder());

const encoder = new TextEncoder();
const euro = encoder.encode("€");
attempt(() => [encoder.encode(), encoder.encode(null), encoder.encode("\ud800")].join(" "));
attempt(() => encoder.encodeInto("a😀b", new Uint8Array(5)));
attempt(() => encoder.encodeInto("a", new Int8Array(5)));
attempt(() => encoder.encode.call({}));
attempt(() => TextEncoder());
attempt(() => TextDecoder.prototype.fatal);
attempt(() => new TextDecoder("none"));
attempt(() => new TextDecoder("utf-8", 1));
attempt(() => new (class extends TextDecoder {})("Latin1", { fatal: 1 }).encoding);
attempt(() => [undefined, euro, euro.buffer, new DataView(euro.buffer, 1)].map(bytes => new TextDecoder().decode(bytes)));
attempt(() => new TextDecoder().decode("text"));
attempt(() => new TextDecoder(undefined, { fatal: true }).decode(euro.subarray(1)));
const stream = new TextDecoder();
attempt(() => [stream.decode(euro.subarray(0, 1), { stream: true }), stream.decode(euro.subarray(1), null)]);

for (const text of ["", "YQ", "YQ=", "YQ==", "YR= =", "YWI=", "Y", "====", "YQ==YQ==", "/w", "€"]) attempt(() => atob(text));
attempt(() => [btoa("ÿ"), btoa(null)]);
attempt(() => btoa());

const cycle = { map: new Map([[1, new Date(0)]]), pattern: /a/g, bytes: euro };
cycle.self = cycle;
attempt(() => structuredClone(cycle));
attempt(() => structuredClone(attempt));
attempt(() => structuredClone(1, { transfer: [euro] }));
attempt(() => structuredClone(1, { transfer: null }));
attempt(() => [structuredClone(euro, { transfer: new Set([euro.buffer]) }).length, euro.length]);

attempt(() => setTimeout("code", { valueOf: () => print("not reached") }));
attempt(() => setTimeout(print, 1n));
attempt(() => queueMicrotask({}));
attempt(() => print(Symbol()));
clearTimeout(String(setTimeout(print, "2", "never, since a string clears it too")));
print(setTimeout(print, -1, "all", "arguments"));
