// `URLSearchParams` (the URL standard).
"use strict";

const { defineCopier } = require("internal/clone");
const { INSPECT, defineHidden, defineInterface, requireArguments } = require("internal/web");

const errors = () => require("internal/errors");
const inspect = (value, options) => require("internal/inspect").inspect(value, options);

const toText = (value) => `${value}`.toWellFormed();

function decode(text) {
  const spaced = text.replaceAll("+", " ");
  return spaced.includes("%") ? require("querystring").unescape(spaced) : spaced;
}

function encode(text) {
  const escape = (match) => (match === "%20" ? "+" : `%${match.charCodeAt(0).toString(16).toUpperCase()}`);
  return encodeURIComponent(text).replace(/%20|[!'()~]/g, escape);
}

function parseQuery(query) {
  const pairs = [];
  for (const pair of (query.startsWith("?") ? query.slice(1) : query).split("&")) {
    const index = pair.indexOf("=");
    if (index >= 0) pairs.push([decode(pair.slice(0, index)), decode(pair.slice(index + 1))]);
    else if (pair !== "") pairs.push([decode(pair), ""]);
  }
  return pairs;
}

function toPair(pair) {
  const items = Object(pair) === pair && pair[Symbol.iterator] ? [...pair] : [];
  if (items.length === 2) return items.map(toText);
  throw errors().codedError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
}

function showItems(name, items) {
  const isLong = items.reduce((length, item) => length + item.length + 2, 0) > 128;
  if (items.length === 0) return `${name} {}`;
  return isLong ? `${name} {\n  ${items.join(",\n  ")} }` : `${name} { ${items.join(", ")} }`;
}

let pairsOf;
/** Gives `params` the pairs of a URL's query, and has it tell `onChange` of each new query. */
let bindToQuery;

class URLSearchParams {
  #pairs;
  #onChange = null;

  constructor(init = undefined) {
    if (init === undefined) this.#pairs = [];
    else if (Object(init) !== init) this.#pairs = parseQuery(toText(init));
    else this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), toPair);
  }

  static {
    defineCopier((object) => #pairs in object);
    pairsOf = (params) => params.#pairs;
    bindToQuery = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    requireArguments(arguments.length, "name", "value");
    this.#pairs.push([toText(name), toText(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    requireArguments(arguments.length, "name");
    const matches = matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#onChange?.();
  }

  get(name) {
    requireArguments(arguments.length, "name");
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    requireArguments(arguments.length, "name");
    return this.#pairs.filter(matcher(name)).map(([, value]) => value);
  }

  has(name, value = undefined) {
    requireArguments(arguments.length, "name");
    return this.#pairs.some(matcher(name, value));
  }

  set(name, value) {
    requireArguments(arguments.length, "name", "value");
    const pair = [toText(name), toText(value)];
    const matches = matcher(pair[0]);
    const index = this.#pairs.findIndex(matches);
    if (index < 0) this.#pairs.push(pair);
    else this.#pairs = this.#pairs.filter((each) => !matches(each)).toSpliced(index, 0, pair);
    this.#onChange?.();
  }

  sort() {
    this.#pairs.sort(([first], [second]) => (first < second ? -1 : Number(first > second)));
    this.#onChange?.();
  }

  entries() {
    return new ParamsIterator(this, (pair) => [...pair]);
  }

  forEach(callback, thisArgument = undefined) {
    require("internal/validators").validateFunction(callback, "callback");
    for (const [name, value] of this.entries()) callback.call(thisArgument, value, name, this);
  }

  keys() {
    return new ParamsIterator(this, ([name]) => name);
  }

  values() {
    return new ParamsIterator(this, ([, value]) => value);
  }

  toString() {
    return this.#pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join("&");
  }

  [INSPECT](_depth, options) {
    const items = this.#pairs.map(([name, value]) => `${inspect(name, options)} => ${inspect(value, options)}`);
    return showItems(this.constructor.name, items);
  }
}

/** A test for the pairs that have `name`, and `value` too if that is given. */
function matcher(name, value) {
  name = toText(name);
  if (value !== undefined) value = toText(value);
  return (pair) => pair[0] === name && (value === undefined || pair[1] === value);
}

/** It sees the changes that are made while it runs. */
class ParamsIterator extends Iterator {
  #params;
  #select;
  #index = 0;

  constructor(params, select) {
    super();
    this.#params = params;
    this.#select = select;
  }

  next() {
    const pairs = pairsOf(this.#params);
    if (this.#index >= pairs.length) return { value: undefined, done: true };
    return { value: this.#select(pairs[this.#index++]), done: false };
  }

  [INSPECT](_depth, options) {
    const rest = pairsOf(this.#params).slice(this.#index);
    return showItems(
      this[Symbol.toStringTag],
      rest.map((pair) => inspect(this.#select(pair), options)),
    );
  }
}

defineInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);
defineHidden(ParamsIterator.prototype, Symbol.toStringTag, "URLSearchParams Iterator");

module.exports = { URLSearchParams, bindToQuery };
