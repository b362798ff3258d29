// `URL` (the URL standard).
"use strict";

const native = require("native/url");
const { defineCopier } = require("internal/clone");
const { defineInterface, requireArguments } = require("internal/web");

const searchParams = () => require("internal/url/search_params");

const SETTABLE = ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];

const parse = (input, base) => (base === undefined ? native.parse(input) : native.resolve(input, base));

function invalidUrl(input, base) {
  const error = require("internal/errors").codedError(TypeError, "ERR_INVALID_URL", "Invalid URL");
  return Object.assign(error, base === undefined ? { input } : { input, base: `${base}` });
}

function partsOf(input, base) {
  const parts = parse(input, base);
  if (parts === null) throw invalidUrl(input, base);
  return parts;
}

class URL {
  #parts;
  #params = null;
  /** Whether the parameters have changed since the query was written. A row of changes costs one writing. */
  #isQueryStale = false;

  constructor(input, base = undefined) {
    requireArguments(arguments.length, "url");
    this.#parts = partsOf(`${input}`, base);
  }

  static canParse(input, base = undefined) {
    requireArguments(arguments.length, "url");
    return parse(input, base) !== null;
  }

  static parse(input, base = undefined) {
    requireArguments(arguments.length, "url");
    const parts = parse(input, base);
    return parts && new URL(parts.href);
  }

  #current() {
    if (this.#isQueryStale) {
      this.#isQueryStale = false;
      this.#change("search", this.#params.toString());
    }
    return this.#parts;
  }

  #change(part, value) {
    this.#parts = native.update(this.#current().href, part, value) ?? this.#parts;
  }

  #loadParams() {
    this.#isQueryStale = false;
    if (this.#params === null) return;
    searchParams().bindToQuery(this.#params, this.#parts.search, () => (this.#isQueryStale = true));
  }

  get href() {
    return this.#current().href;
  }

  set href(value) {
    this.#parts = partsOf(`${value}`);
    this.#loadParams();
  }

  get origin() {
    return native.origin(this.#parts.href);
  }

  static {
    defineCopier((object) => #parts in object);
    for (const part of SETTABLE) {
      Object.defineProperty(this.prototype, part, {
        configurable: true,
        get() {
          return this.#current()[part];
        },
        set(value) {
          this.#change(part, `${value}`);
          if (part === "search") this.#loadParams();
        },
      });
    }
  }

  get searchParams() {
    if (this.#params === null) {
      this.#params = new (searchParams().URLSearchParams)();
      this.#loadParams();
    }
    return this.#params;
  }

  toString() {
    return this.#current().href;
  }

  toJSON() {
    return this.#current().href;
  }
}

Object.assign(URL, require("internal/util/lacking")("URL", "createObjectURL revokeObjectURL"));
defineInterface(URL, ["href", "origin", ...SETTABLE.slice(0, -1), "searchParams", "hash"]);

module.exports = { URL, invalidUrl };
