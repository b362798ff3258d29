// The modules for what Fanjet does not have. Packages import them without using them, so only a call throws.
// A name with a capital is a class, which can be extended.
"use strict";

const EventEmitter = require("events");
const { unsupported } = require("internal/errors");

function lacking(what, module, names) {
  const exports = {};
  for (const name of names.split(" ")) {
    const thrower = function () {
      throw unsupported(`${what}, which ${module}.${name} needs`);
    };
    if (/^[A-Z]/.test(name)) Object.setPrototypeOf(thrower.prototype, EventEmitter.prototype);
    exports[name] = Object.defineProperty(thrower, "name", { value: name });
  }
  return exports;
}

const HTTP_CLIENT = "Agent Server createServer get request";
const DNS = "Resolver getServers lookup lookupService resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse";

const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const isIPv4 = (text) => new RegExp(`^(${OCTET}\\.){3}${OCTET}$`).test(text);

function isIPv6(text) {
  const address = /^([\da-f:.]+)(%[\w.:-]+)?$/i.exec(text)?.[1];
  return address !== undefined && require("url").URL.canParse(`http://[${address}]`);
}

/** Each makes the exports of one module, from its name. */
const MODULES = {
  child_process: (name) => lacking("child processes", name, "ChildProcess exec execFile execFileSync execSync fork spawn spawnSync"),
  cluster: (name) => ({
    ...lacking("child processes", name, "Worker disconnect fork setupPrimary"),
    isMaster: true,
    isPrimary: true,
    isWorker: false,
  }),
  dgram: (name) => lacking("sockets", name, "Socket createSocket"),
  dns: (name) => ({ ...lacking("sockets", name, DNS), promises: require("dns/promises") }),
  "dns/promises": (name) => lacking("sockets", name, DNS),
  domain: (name) => lacking("domains", name, "Domain create createDomain"),
  http: (name) => ({
    ...lacking("sockets", name, `${HTTP_CLIENT} ClientRequest IncomingMessage OutgoingMessage ServerResponse`),
    ...require("internal/http_names"),
  }),
  http2: (name) => ({
    ...lacking("sockets", name, "Http2ServerRequest Http2ServerResponse connect createSecureServer createServer"),
    constants: {},
  }),
  https: (name) => lacking("sockets", name, HTTP_CLIENT),
  inspector: (name) => ({ ...lacking("an inspector", name, "Session close open waitForDebugger"), url: () => undefined }),
  "inspector/promises": () => require("inspector"),
  net: (name) => ({
    ...lacking("sockets", name, "BlockList Server Socket SocketAddress connect createConnection createServer"),
    isIP: (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
    isIPv4,
    isIPv6,
  }),
  punycode: (name) => lacking("this deprecated module", name, "decode encode toASCII toUnicode"),
  repl: (name) => lacking("a REPL for programs", name, "REPLServer Recoverable start"),
  sea: (name) => ({ ...lacking("single executables", name, "getAsset getRawAsset"), isSea: () => false }),
  sqlite: (name) => lacking("SQLite", name, "DatabaseSync StatementSync backup"),
  tls: (name) => lacking("sockets", name, "Server TLSSocket checkServerIdentity connect createSecureContext createServer"),
  trace_events: (name) => lacking("trace events", name, "createTracing getEnabledCategories"),
  v8: (name) =>
    lacking(
      "V8",
      name,
      "Deserializer Serializer deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString writeHeapSnapshot",
    ),
  wasi: (name) => lacking("WebAssembly", name, "WASI"),
  worker_threads: (name) => ({
    ...lacking("workers", name, "BroadcastChannel Worker getEnvironmentData receiveMessageOnPort setEnvironmentData"),
    MessageChannel: require("internal/messaging").MessageChannel,
    MessagePort: require("internal/messaging").MessagePort,
    SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
    isMainThread: true,
    parentPort: null,
    threadId: 0,
    workerData: null,
  }),
};

module.exports = (name) => MODULES[name](name);
