// `node:process`
"use strict";

const EventEmitter = require("events");
const exit = require("internal/exit");
const lacking = require("internal/util/lacking");
const native = require("native/process");
const { nextTick, now } = require("native/scheduling");

/** The release of Node whose library this one follows. Packages test it before they use newer parts. */
const NODE_VERSION = "24.0.0";
const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const ARCHITECTURES = { x86_64: "x64", aarch64: "arm64" };
const PLATFORMS = { linux: "linux", macos: "darwin" };
const UNCAUGHT_EVENTS = ["uncaughtException", "uncaughtExceptionMonitor", "unhandledRejection"];
/** What packages test for before they call it, such as `getActiveResourcesInfo` and `report`, is left undefined. */
const ABSENT = "addUncaughtExceptionCaptureCallback binding execve initgroups setegid seteuid setgid setgroups setuid";

const machine = () => require("internal/machine");
const errors = () => require("internal/errors");

function readEnvironment() {
  const variables = Object.fromEntries(native.hasEnvironment ? native.variables() : []);
  // Otherwise `inspect` would tell of the proxy.
  Object.defineProperty(variables, INSPECT, { value: () => ({ ...variables }), configurable: true });
  const changed = (name, isDone) => {
    if (name === "TZ") native.setTimeZone(variables.TZ);
    return isDone;
  };
  const environment = new Proxy(variables, {
    defineProperty: (target, name, property) => changed(name, Reflect.defineProperty(target, name, property)),
    deleteProperty: (target, name) => !(name in target) || changed(name, Reflect.deleteProperty(target, name)),
    set: (target, name, value, receiver) =>
      Reflect.set(target, name, receiver === environment ? `${value}` : value, receiver),
  });
  return environment;
}

function hrtime(earlier) {
  const nanoseconds = Math.round(now() * 1e6) - (earlier === undefined ? 0 : earlier[0] * 1e9 + earlier[1]);
  const seconds = Math.floor(nanoseconds / 1e9);
  return [seconds, nanoseconds - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

function memoryUsage() {
  const heapUsed = native.heapBytes();
  return { rss: memoryUsage.rss(), heapTotal: heapUsed, heapUsed, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => (native.hasEnvironment ? machine().residentBytes() : native.heapBytes());

function cpuUsage(earlier = { user: 0, system: 0 }) {
  const { user, system } = machine().processorTimes();
  return { user: user - earlier.user, system: system - earlier.system };
}

function umask(mask) {
  return mask === undefined ? machine().umask() : native.umask(require("internal/fs/arguments").modeOf(mask, "mask"));
}

function emitWarning(warning, type = undefined, code = undefined, constructor = undefined) {
  let detail;
  if (typeof type === "function") [constructor, type] = [type, undefined];
  else if (typeof type === "object" && type !== null) ({ type, code, detail, ctor: constructor } = type);
  if (typeof code === "function") [constructor, code] = [code, undefined];
  if (typeof warning === "string") {
    warning = new Error(warning);
    warning.name = type ?? "Warning";
    if (code !== undefined) warning.code = code;
    if (detail !== undefined) warning.detail = detail;
    Error.captureStackTrace(warning, constructor ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    throw errors().invalidArgType("warning", ["Error", "string"], warning);
  }
  if (warning.name === "DeprecationWarning" && process.noDeprecation) return;
  nextTick(() => {
    if (warning.name === "DeprecationWarning" && process.throwDeprecation) throw warning;
    process.emit("warning", warning);
  });
}

function printWarning({ name, message, code, detail }) {
  if (process.env.NODE_NO_WARNINGS === "1") return;
  const heading = `(fanjet:${process.pid}) ${code === undefined ? "" : `[${code}] `}${name}: ${message}`;
  process.stderr.write(detail === undefined ? `${heading}\n` : `${heading}\n${detail}\n`);
}

function loadEnvFile(path = ".env") {
  const variables = require("util").parseEnv(require("fs").readFileSync(path, "utf8"));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

function getBuiltinModule(specifier) {
  require("internal/validators").validateString(specifier, "id");
  const name = require("native/modules").builtInName(specifier);
  return name === null ? undefined : require(name);
}

const Process = function process() {};
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
const process = new Process();
EventEmitter.call(process);
module.exports = process;

const [pid, ppid] = native.hasEnvironment ? native.pids() : [1, 0];

Object.assign(process, {
  title: "fanjet",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, fanjet: native.version },
  release: { name: "node" },
  arch: ARCHITECTURES[native.machine],
  platform: PLATFORMS[native.system],
  argv: native.argv,
  argv0: native.argv[0],
  execArgv: [],
  execPath: native.argv[0],
  env: readEnvironment(),
  pid,
  ppid,
  config: { variables: {} },
  features: { inspector: false, ipv6: false, require_module: true, tls: false, typescript: "transform" },
  allowedNodeEnvironmentFlags: new Set(),
  _exiting: false,
  domain: null,

  abort: () => process.kill(pid, "SIGABRT"),
  availableMemory: () => machine().memoryBytes("MemAvailable"),
  chdir: (folder) => native.chdir(require("internal/fs/arguments").pathOf(folder, "directory")),
  cpuUsage,
  cwd: () => (native.hasEnvironment ? native.cwd() : "/"),
  emitWarning,
  exit: exit.exit,
  getBuiltinModule,
  getegid: () => native.ids()[1][1],
  geteuid: () => native.ids()[0][1],
  getgid: () => native.ids()[1][0],
  getgroups: () => [...new Set([...native.groups(), process.getegid()])],
  getuid: () => native.ids()[0][0],
  hasUncaughtExceptionCaptureCallback: exit.hasCapture,
  hrtime,
  kill: (target, signal) => require("internal/signals").kill(target, signal),
  loadEnvFile,
  memoryUsage,
  nextTick,
  openStdin: () => process.stdin.resume(),
  reallyExit: exit.reallyExit,
  ref: (target) => void (target?.[Symbol.for("nodejs.ref")] ?? target?.ref)?.call(target),
  setUncaughtExceptionCaptureCallback: exit.setCapture,
  umask,
  unref: (target) => void (target?.[Symbol.for("nodejs.unref")] ?? target?.unref)?.call(target),
  uptime: () => now() / 1000,
  ...lacking("process", ABSENT),
  ...lacking("process", "dlopen", "native add-ons"),
});

const accessor = (get, set) => ({ get, set, enumerable: true, configurable: true });

Object.defineProperties(process, {
  exitCode: accessor(exit.getExitCode, exit.setExitCode),
  stdin: accessor(() => require("internal/standard_streams").input()),
  stdout: accessor(() => require("internal/standard_streams").output(1)),
  stderr: accessor(() => require("internal/standard_streams").output(2)),
  mainModule: { get: () => require("internal/common_js").main(), configurable: true },
  [Symbol.toStringTag]: { value: "process", writable: true, configurable: true },
});

// The host's signals are not a script's to catch, and without them such a listener is never called.
const isSignal = (event) => native.hasProcess && typeof event === "string" && event.startsWith("SIG");

process.on("warning", printWarning);
process.on("newListener", (event) => {
  if (UNCAUGHT_EVENTS.includes(event)) exit.listenForUncaught();
  else if (isSignal(event)) require("internal/signals").watch(event);
});
process.on("removeListener", (event) => {
  if (isSignal(event) && process.listenerCount(event) === 0) require("internal/signals").stopWatching(event);
});
