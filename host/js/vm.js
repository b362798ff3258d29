// `node:vm`. A context is a new realm, whose global object forwards to the object that the program gave.
"use strict";

const { invalidArgType, unsupported } = require("internal/errors");
const { validateArray, validateInteger, validateObject, validateString } = require("internal/validators");
const native = require("native/scripts");

const constants = Object.freeze({
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
});

const MAX_OFFSET = 2 ** 30;

/** The names that each compiled script declares. */
const declarations = new WeakMap();

class Context {
  global = native.newRealm();
  #sandbox;
  /** The realm's own globals, which the sandbox does not get. */
  #standard = new Set(Reflect.ownKeys(this.global));
  /** The getter of each name that the global object forwards. */
  #forwarded = new Map();
  /** Forwarded names that a script has declared, and that the sandbox does not have yet. */
  #unassigned = new Set();

  /** With no sandbox, the global object stands alone. */
  constructor(sandbox) {
    this.#sandbox = sandbox;
    if (sandbox === undefined) return;
    // Keys that come later than the start of a run are found by way of the prototype.
    const inherited = new Proxy(Object.create(Object.getPrototypeOf(this.global)), {
      has: (target, key) => key in sandbox || key in target,
      get: (target, key, receiver) => (this.#isInSandbox(key) ? sandbox[key] : Reflect.get(target, key, receiver)),
      set: (_target, key, value) => {
        const isSet = Reflect.set(sandbox, key, value);
        if (Object.hasOwn(sandbox, key)) this.#forward(key);
        return isSet;
      },
    });
    Object.setPrototypeOf(this.global, inherited);
  }

  #isInSandbox(key) {
    return Object.hasOwn(this.#sandbox, key) || (key in this.#sandbox && !(key in Object.prototype));
  }

  run(script, timeout) {
    this.#synchronize();
    this.#forwardDeclarations(script);
    try {
      return native.run(script, this.global, timeout);
    } finally {
      this.#synchronize();
    }
  }

  /** A declaration leaves an accessor in place, so the sandbox has each value at once. */
  #forwardDeclarations(script) {
    if (this.#sandbox === undefined || !Object.isExtensible(this.#sandbox)) return;
    for (const key of declarations.getOrInsertComputed(script, native.declaredGlobals)) {
      if (this.#forwarded.has(key) || this.#standard.has(key)) continue;
      this.#unassigned.add(key);
      this.#forward(key);
    }
  }

  #synchronize() {
    if (this.#sandbox === undefined) return;
    for (const key of this.#unassigned) {
      if (Object.hasOwn(this.#sandbox, key) || !Object.hasOwn(this.global, key)) this.#unassigned.delete(key);
    }
    for (const key of this.#forwarded.keys()) {
      if (!Object.hasOwn(this.global, key)) Reflect.deleteProperty(this.#sandbox, key);
      if (Object.hasOwn(this.#sandbox, key) || this.#unassigned.has(key)) continue;
      Reflect.deleteProperty(this.global, key);
      this.#forwarded.delete(key);
    }
    // What a script has declared moves to the sandbox.
    for (const key of Reflect.ownKeys(this.global)) {
      if (this.#standard.has(key) && !this.#forwarded.has(key)) continue;
      const property = Object.getOwnPropertyDescriptor(this.global, key);
      if (this.#forwarded.has(key) && property.get === this.#forwarded.get(key)) continue;
      Reflect.defineProperty(this.#sandbox, key, property);
      this.#forwarded.delete(key);
    }
    for (const key of Reflect.ownKeys(this.#sandbox)) {
      if (!this.#forwarded.has(key)) this.#forward(key);
    }
  }

  #forward(key) {
    const sandbox = this.#sandbox;
    const get = () => (sandbox[key] === sandbox ? this.global : sandbox[key]);
    const isDefined = Reflect.defineProperty(this.global, key, {
      get,
      set: (value) => {
        Reflect.set(sandbox, key, value);
      },
      enumerable: this.#unassigned.has(key) || Object.prototype.propertyIsEnumerable.call(sandbox, key),
      configurable: true,
    });
    if (isDefined) this.#forwarded.set(key, get);
    this.#standard.delete(key);
  }
}

const contexts = new WeakMap();

function isContext(object) {
  if (typeof object !== "object" || object === null) throw invalidArgType("object", "object", object);
  return contexts.has(object);
}

function createContext(sandbox = {}, options = {}) {
  validateObject(options, "options");
  if (options.codeGeneration?.strings === false) throw unsupported("contexts that refuse eval");
  if (options.microtaskMode !== undefined) throw unsupported("the option microtaskMode");
  if (sandbox === constants.DONT_CONTEXTIFY) {
    const context = new Context(undefined);
    contexts.set(context.global, context);
    return context.global;
  }
  if (!isContext(sandbox)) contexts.set(sandbox, new Context(sandbox));
  return sandbox;
}

function contextOf(sandbox) {
  if (!isContext(sandbox)) throw invalidArgType("contextifiedObject", "a vm.Context", sandbox);
  return contexts.get(sandbox);
}

function optionsOf(options = {}) {
  if (typeof options === "string") return { filename: options };
  validateObject(options, "options");
  return options;
}

/** `prefix` takes no room in the positions of `code`. */
function compile(code, options, prefix = "") {
  const { filename = "evalmachine.<anonymous>", lineOffset = 0, columnOffset = 0 } = options;
  validateString(filename, "options.filename");
  validateInteger(lineOffset, "options.lineOffset", -MAX_OFFSET, MAX_OFFSET);
  validateInteger(columnOffset, "options.columnOffset", -MAX_OFFSET, MAX_OFFSET);
  if (typeof options.importModuleDynamically === "function") throw unsupported("the option importModuleDynamically");
  return native.compile(prefix + code, filename, lineOffset, columnOffset - prefix.length);
}

function timeoutOf(options) {
  const { timeout, breakOnSigint } = optionsOf(options);
  if (breakOnSigint) throw unsupported("the option breakOnSigint");
  if (timeout !== undefined) validateInteger(timeout, "options.timeout", 1);
  return timeout;
}

class Script {
  #script;

  constructor(code, options) {
    options = optionsOf(options);
    this.#script = compile(`${code}`, options);
    if (options.cachedData !== undefined) this.cachedDataRejected = true;
    if (options.produceCachedData) this.cachedDataProduced = false;
  }

  /** There is no cache of compiled code, and any that is given is reported as rejected. */
  createCachedData() {
    return require("buffer").Buffer.alloc(0);
  }

  runInThisContext(options) {
    return native.run(this.#script, undefined, timeoutOf(options));
  }

  runInContext(sandbox, options) {
    return contextOf(sandbox).run(this.#script, timeoutOf(options));
  }

  runInNewContext(sandbox, options) {
    const { contextCodeGeneration: codeGeneration, microtaskMode } = optionsOf(options);
    return this.runInContext(createContext(sandbox, { codeGeneration, microtaskMode }), options);
  }
}

function compileFunction(code, parameters = [], options = {}) {
  validateString(code, "code");
  validateArray(parameters, "params");
  const { parsingContext, contextExtensions = [] } = optionsOf(options);
  const scopes = contextExtensions.map((_, index) => `with (this[${index}]) `).join("");
  const head = `(function () { ${scopes}return function (${parameters.join(", ")}) {`;
  const script = compile(`${code}\n}})`, options, head);
  // This parses the body alone, and so refuses one that closes its function before any of it runs.
  Function(...parameters, code);
  const make = parsingContext === undefined ? native.run(script) : contextOf(parsingContext).run(script);
  return make.call(contextExtensions);
}

module.exports = {
  Script,
  compileFunction,
  constants,
  createContext,
  createScript: (code, options) => new Script(code, options),
  isContext,
  runInContext: (code, sandbox, options) => new Script(code, options).runInContext(sandbox, options),
  runInNewContext: (code, sandbox, options) => new Script(code, options).runInNewContext(sandbox, options),
  runInThisContext: (code, options) => new Script(code, options).runInThisContext(options),
  ...require("internal/util/lacking")("vm", "measureMemory"),
};
