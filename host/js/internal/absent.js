// The modules for what Fanjet does not have. Packages import them without using them, so only a call throws.
"use strict";

const EventEmitter = require("events");
const lacking = require("internal/util/lacking");

const DNS = `
  Resolver getDefaultResultOrder getServers lookup lookupService resolve resolve4 resolve6 resolveAny resolveCaa
  resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse
  setDefaultResultOrder setServers`;
const INSPECTOR = ["an inspector", "Session close open waitForDebugger"];

/** For each module, what it would need, and its functions. A name with a capital is a class, which can be extended. */
const FUNCTIONS = {
  child_process: ["child processes", "ChildProcess exec execFile execFileSync execSync fork spawn spawnSync"],
  cluster: ["child processes", "Worker disconnect fork setupMaster setupPrimary"],
  dgram: ["sockets", "Socket createSocket"],
  dns: ["sockets", DNS],
  "dns/promises": ["sockets", DNS],
  domain: ["domains", "Domain create createDomain"],
  http: [
    "sockets",
    `ClientRequest IncomingMessage OutgoingMessage Server ServerResponse WebSocket createServer get request
     setGlobalProxyFromEnv setMaxIdleHTTPParsers`,
  ],
  http2: [
    "sockets",
    `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings
     getPackedSettings getUnpackedSettings performServerHandshake`,
  ],
  https: ["sockets", "Server createServer get request"],
  inspector: INSPECTOR,
  "inspector/promises": INSPECTOR,
  net: [
    "sockets",
    `BlockList BoundSocket Server Socket SocketAddress Stream connect createConnection createServer
     getDefaultAutoSelectFamily getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamily
     setDefaultAutoSelectFamilyAttemptTimeout`,
  ],
  repl: ["a REPL for programs", "REPLServer Recoverable isValidSyntax start writer"],
  sea: ["single executables", "getAsset getAssetAsBlob getAssetKeys getRawAsset"],
  sqlite: ["SQLite", "DatabaseSync Session StatementSync backup"],
  "test/reporters": ["a choice of reporters", "dot junit lcov spec tap"],
  tls: [
    "sockets",
    `SecureContext Server TLSSocket checkServerIdentity connect convertALPNProtocols createSecureContext createServer
     getCACertificates getCertificateCompressionAlgorithms getCiphers setDefaultCACertificates`,
  ],
  trace_events: ["trace events", "createTracing getEnabledCategories"],
  v8: [
    "V8",
    `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer cachedDataVersionTag deserialize
     getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics getHeapStatistics
     isStringOneByteRepresentation queryObjects serialize setFlagsFromString setHeapProfileNearHeapLimit
     setHeapSnapshotNearHeapLimit startCpuProfile startHeapProfile stopCoverage takeCoverage writeHeapSnapshot`,
  ],
  wasi: ["WebAssembly", "WASI"],
  worker_threads: [
    "workers",
    "BroadcastChannel Worker getEnvironmentData moveMessagePortToContext postMessageToThread setEnvironmentData",
  ],
};

const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const isIPv4 = (text) => new RegExp(`^(${OCTET}\\.){3}${OCTET}$`).test(text);

function isIPv6(text) {
  const address = /^([\da-f:.]+)(%[\w.:-]+)?$/i.exec(text)?.[1];
  return address !== undefined && require("url").URL.canParse(`http://[${address}]`);
}

function threadExports() {
  const { MessageEvent: _, ...messaging } = require("internal/messaging");
  const SHARE_ENV = Symbol.for("nodejs.worker_threads.SHARE_ENV");
  const thread = { isInternalThread: false, isMainThread: true, resourceLimits: {}, threadId: 0, threadName: "" };
  return { ...messaging, ...thread, SHARE_ENV, parentPort: null, workerData: null };
}

/** Each makes those exports of a module that do work. */
const WORKING = {
  cluster: () => ({ isMaster: true, isPrimary: true, isWorker: false, settings: {}, workers: {} }),
  dns: () => ({ promises: require("dns/promises") }),
  domain: () => ({ active: null }),
  http: () => ({ ...require("internal/http_agent")("http", 80), ...require("internal/http_names") }),
  http2: () => ({ constants: {} }),
  https: () => require("internal/http_agent")("https", 443),
  inspector: () => ({ url: () => undefined }),
  "inspector/promises": () => WORKING.inspector(),
  net: () => ({ isIP: (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0), isIPv4, isIPv6 }),
  sea: () => ({ isSea: () => false }),
  v8: () => ({ startupSnapshot: { isBuildingSnapshot: () => false } }),
  worker_threads: threadExports,
};

function exportsOf(module) {
  const [need, names] = FUNCTIONS[module];
  const throwers = lacking(module, names, need);
  for (const [name, thrower] of Object.entries(throwers)) {
    if (/^[A-Z]/.test(name)) Object.setPrototypeOf(thrower.prototype, EventEmitter.prototype);
  }
  return { ...throwers, ...WORKING[module]?.() };
}

module.exports = exportsOf;
