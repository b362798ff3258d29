// `node:module`
"use strict";

const { Module, makeRequire, moduleAt } = require("internal/common_js");
const { invalidArgValue } = require("internal/errors");
const lacking = require("internal/util/lacking");
const native = require("native/modules");

function createRequire(filename) {
  if (typeof filename === "object" || String(filename).startsWith("file:")) {
    filename = require("url").fileURLToPath(filename);
  } else if (typeof filename !== "string" || !filename.startsWith("/")) {
    throw invalidArgValue("filename", filename, "must be a file URL object, file URL string, or absolute path string");
  }
  return makeRequire(moduleAt(filename.endsWith("/") ? `${filename}noop.js` : filename));
}

const ABSENT = `
  SourceMap _findPath _initPaths _resolveLookupPaths findPackageJSON findSourceMap getSourceMapsSupport
  setSourceMapsSupport stripTypeScriptTypes syncBuiltinESMExports`;

// Tools that add a language call these two, once their hooks are in place.

function preloadModules(requests) {
  const parent = moduleAt(require("path").resolve("[preload]"));
  for (const request of requests ?? []) parent.require(request);
}

function runMain(file = require("process").argv[1]) {
  Module._load(require("path").resolve(file), null, true);
}

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };
const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

module.exports = Object.assign(Module, {
  Module,
  _preloadModules: preloadModules,
  builtinModules: native.builtInNames.map((name) => (native.builtInName(name) === null ? `node:${name}` : name)).sort(),
  constants: { compileCacheStatus },
  createRequire,
  // A failure to cache is one of this function's usual results.
  enableCompileCache: () => ({ status: compileCacheStatus.FAILED, message: "Fanjet has no cache of compiled code" }),
  flushCompileCache: () => {},
  getCompileCacheDir: () => undefined,
  globalPaths: [],
  isBuiltin: (name) => typeof name === "string" && native.builtInName(name) !== null,
  runMain,
  wrap: (text) => wrapper.join(text),
  wrapper,
  ...lacking("module", ABSENT),
  ...lacking("module", "register registerHooks", "hooks for ES modules"),
});
