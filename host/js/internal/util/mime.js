// `util.MIMEType` and `util.MIMEParams` (the MIME Sniffing standard).
"use strict";

const { codedError } = require("internal/errors");

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const VALUE = /^[\t -~\x80-\xff]*$/;
/** A name, and a value that is quoted or runs to the next semicolon. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:\\[^]|[^"])*)"?[^;]*|([^;]*)))?/g;

function checked(text, pattern, part, whole = text) {
  if (pattern.test(text)) return text;
  throw codedError(TypeError, "ERR_INVALID_MIME_SYNTAX", `The MIME syntax for a ${part} in "${whole}" is invalid`);
}

class MIMEParams {
  #values = new Map();

  get(name) {
    return this.#values.get(`${name}`.toLowerCase()) ?? null;
  }

  has(name) {
    return this.#values.has(`${name}`.toLowerCase());
  }

  set(name, value) {
    const key = checked(`${name}`, TOKEN, "parameter name").toLowerCase();
    this.#values.set(key, checked(`${value}`, VALUE, "parameter value"));
  }

  delete(name) {
    this.#values.delete(`${name}`.toLowerCase());
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    const quoted = (value) => (TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(";");
  }

  toJSON() {
    return this.toString();
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  constructor(input) {
    const text = `${input}`.trim();
    const [, type = "", subtype, rest] = /^([^/]*)\/([^;]*)([^]*)/.exec(text) ?? [];
    this.#type = checked(type, TOKEN, "type", text).toLowerCase();
    this.#subtype = checked(subtype.trimEnd(), TOKEN, "subtype", text).toLowerCase();
    for (const [, name, quoted, bare] of rest.matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\([^])/g, "$1") ?? (bare?.trimEnd() || undefined);
      const isValid = value !== undefined && TOKEN.test(name) && VALUE.test(value);
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type() {
    return this.#type;
  }

  set type(type) {
    this.#type = checked(`${type}`, TOKEN, "type").toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(subtype) {
    this.#subtype = checked(`${subtype}`, TOKEN, "subtype").toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = this.#params.toString();
    return params === "" ? this.essence : `${this.essence};${params}`;
  }

  toJSON() {
    return this.toString();
  }
}

module.exports = { MIMEParams, MIMEType };
