// CommonJS: `require`, and the class of `module`. Programs replace the functions whose names start with `_`, so each
// step goes through them. Finding and reading files is left to the engine's loader.
"use strict";

const native = require("native/modules");

/** Who asks, when no module does. The loader then looks in the current folder. */
const NO_REFERRER = "";

let mainModule;

/** The modules whose code came from the engine, and not from a tool or a mock. */
const givenByEngine = new WeakSet();

function folderOf(filename) {
  const slash = filename.lastIndexOf("/");
  return slash < 0 ? "" : filename.slice(0, Math.max(slash, 1));
}

function Module(id = "", parent = undefined) {
  this.id = id;
  this.path = folderOf(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  this.paths = [];
  Object.defineProperty(this, "parent", { value: parent, writable: true, configurable: true });
  parent?.children?.push(this);
}

Module._cache = Object.create(null);
Module._extensions = Object.create(null);

Module._nodeModulePaths = function (folder) {
  const paths = [];
  for (; folder.startsWith("/") && folder !== "/"; folder = folderOf(folder)) {
    if (!folder.endsWith("/node_modules")) paths.push(`${folder}/node_modules`);
  }
  paths.push("/node_modules");
  return paths;
};

/** The names of files, real or not, from which the loader is to look. */
function referrersOf(parent, options) {
  if (options?.paths !== undefined) {
    require("internal/validators").validateArray(options.paths, "options.paths");
    return options.paths.map((folder) => `${folder}/`);
  }
  const own = parent?.filename ?? NO_REFERRER;
  const usual = Module._nodeModulePaths(folderOf(own));
  const added = (parent?.paths ?? []).filter((folder) => !usual.includes(folder));
  return [own, ...added.map((folder) => `${folder}/`)];
}

function resolveFrom(request, referrer) {
  try {
    return native.resolve(request, referrer);
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    // The loader knows the usual extensions, but not those that the program has added.
    for (const extension of Object.keys(Module._extensions).slice(USUAL_EXTENSIONS.length)) {
      try {
        return native.resolve(request + extension, referrer);
      } catch {
        // The first error names what the program asked for.
      }
    }
    throw error;
  }
}

Module._resolveFilename = function (request, parent, _isMain, options) {
  if (native.builtInName(request) !== null || native.isRegistered(request)) return request;
  if (options?.paths === undefined) {
    try {
      return native.resolve(request, parent?.filename ?? NO_REFERRER);
    } catch (error) {
      if (error.code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  for (const referrer of referrersOf(parent, options)) {
    try {
      return resolveFrom(request, referrer);
    } catch (error) {
      if (error.code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw notFound(request, parent);
};

function notFound(request, parent) {
  const requireStack = [];
  for (let module = parent; module?.filename; module = module.parent) requireStack.push(module.filename);
  const lines = requireStack.length === 0 ? [] : ["Require stack:", ...requireStack.map((name) => `- ${name}`)];
  const message = [`Cannot find module '${request}'`, ...lines].join("\n");
  return Object.assign(require("internal/errors").codedError(Error, "MODULE_NOT_FOUND", message), { requireStack });
}

Module._load = function (request, parent, isMain) {
  return loadResolved(Module._resolveFilename(request, parent, isMain), parent, isMain);
};

function loadResolved(filename, parent, isMain) {
  const cached = filename.startsWith("node:") ? undefined : Module._cache[filename];
  if (cached !== undefined) {
    if (parent?.children !== undefined && !parent.children.includes(cached)) parent.children.push(cached);
    return cached.exports;
  }
  const builtIn = native.builtInName(filename);
  if (builtIn !== null && !native.isRegistered(filename)) return require(builtIn);

  const module = new Module(filename, parent);
  if (isMain) {
    module.id = ".";
    mainModule = module;
  }
  Module._cache[filename] = module;
  try {
    native.loadOrForget(module, filename, Module._cache);
  } finally {
    if (!module.loaded && parent?.children?.at(-1) === module) parent.children.pop();
  }
  return module.exports;
}

/** The longest of the file's extensions that has a handler. */
function extensionOf(filename) {
  const name = filename.slice(filename.lastIndexOf("/") + 1);
  for (let dot = name.indexOf(".", 1); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    if (Module._extensions[name.slice(dot)] !== undefined) return name.slice(dot);
  }
  return ".js";
}

Module.prototype.load = function (filename) {
  this.filename = filename;
  this.paths = Module._nodeModulePaths(folderOf(filename));
  Module._extensions[extensionOf(filename)](this, filename);
  this.loaded = true;
};

Module.prototype.require = function (request) {
  if (typeof request !== "string") throw moduleNameError(request);
  return Module._load(request, this, false);
};

function moduleNameError(request) {
  const message = `The name of a module must be a string, not ${request === null ? "null" : typeof request}`;
  return require("internal/errors").codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

function run(module, code, filename) {
  return code.call(module.exports, module.exports, makeRequire(module), module, filename, folderOf(filename));
}

function compileAndRun(text, filename) {
  return run(this, native.compile(text, filename), filename);
}

Module.prototype._compile = compileAndRun;

function loadFile(module, filename) {
  // A tool that translates sources replaces `_compile`. The loader could not compile what it is given.
  if (module._compile !== compileAndRun && native.builtInName("fs") !== null) {
    module._compile(require("fs").readFileSync(filename, "utf8").replace(/^\uFEFF/, ""), filename);
    return;
  }
  const { code, handle } = native.load(filename);
  givenByEngine.add(module);
  if (code === undefined) module.exports = native.evaluate(handle);
  else run(module, code, filename);
}

Module._extensions[".js"] = loadFile;
Module._extensions[".json"] = (module, filename) => {
  module.exports = native.evaluate(native.load(filename).handle);
};
Module._extensions[".node"] = (_module, filename) => {
  throw require("internal/errors").unsupported(`native add-ons, such as ${filename}`);
};

const USUAL_EXTENSIONS = Object.keys(Module._extensions);

function makeRequire(module) {
  function require(request) {
    return module.require(request);
  }
  require.resolve = function resolve(request, options) {
    if (typeof request !== "string") throw moduleNameError(request);
    return Module._resolveFilename(request, module, false, options);
  };
  require.resolve.paths = (request) => {
    if (native.builtInName(request) !== null) return null;
    return /^\.\.?(\/|$)/.test(request) ? [module.path] : [...module.paths];
  };
  require.main = mainModule;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

/** A module that has no file of its own, and looks for others as one called `filename` would. */
function moduleAt(filename) {
  const module = new Module(filename);
  module.filename = filename;
  module.paths = Module._nodeModulePaths(module.path);
  return module;
}

/** Runs a module that the engine has loaded for an `import`, or as the main one. */
function runForImport(filename, hasBeenGiven) {
  // The host has loaded other text under the name.
  if (!hasBeenGiven && givenByEngine.has(Module._cache[filename])) delete Module._cache[filename];
  const isMain = filename === native.mainName();
  return loadResolved(filename, isMain ? null : undefined, isMain);
}

let globals;

/** What classic scripts get as `require`, `module` and `exports`, where they get those. */
function globalsAt(filename) {
  if (globals === undefined) {
    const module = moduleAt(filename);
    globals = { require: makeRequire(module), module, exports: module.exports };
  }
  return globals;
}

module.exports = { Module, globalsAt, main: () => mainModule, makeRequire, moduleAt, runForImport };
