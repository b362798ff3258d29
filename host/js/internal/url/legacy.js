// The older `url.parse`, `url.format` and `url.resolve`, which take relative references too (RFC 3986).
"use strict";

const { domainToASCII } = require("native/url");
const { invalidUrl } = require("internal/url/url");

const FIELDS = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");
/** The schemes that always have `//` and a path. */
const HIERARCHICAL = /^(https?|wss?|ftp|gopher|file):$/;

const percentEncode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

function Url() {
  for (const field of FIELDS) this[field] = null;
}

/** Splits `text` before the first match of `pattern`. */
function splitAt(text, pattern) {
  const index = text.search(pattern);
  return index < 0 ? [text, ""] : [text.slice(0, index), text.slice(index)];
}

/** Gives `url` the parts of the authority that `text` starts with, and gives the rest. */
function parseAuthority(url, text, input) {
  const [authority, tail] = splitAt(text, /[/?#]/);
  const cleaned = authority.replace(/[\t\n\r]/g, "");
  const at = cleaned.lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(cleaned.slice(0, at));
  const [host, excess] = splitAt(cleaned.slice(at + 1), /[ "%';<>\\^`{|}]/);
  const [name, port] = splitAt(host, /:\d*$/);
  const isIpv6 = name.startsWith("[") && name.endsWith("]");
  if (!isIpv6 && name.includes(":"))
    throw require("internal/errors").invalidArgValue("url", input, "has an invalid port");
  const hostname = /^[ -~]*$/.test(name) ? name.toLowerCase() : domainToASCII(name);
  if ((hostname === "" && name !== "") || (!isIpv6 && /[[\]]/.test(name))) throw invalidUrl(input);
  url.port = port.slice(1) || null;
  url.host = url.port === null ? hostname : `${hostname}:${url.port}`;
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  const rest = excess + tail;
  return isIpv6 && !rest.startsWith("/") ? `/${rest}` : rest;
}

function updateDerived(url) {
  url.path = url.pathname || url.search ? (url.pathname ?? "") + (url.search ?? "") : null;
  url.href = formatParts(url);
  return url;
}

function parse(input, parsesQuery, slashesDenoteHost) {
  if (input instanceof Url) return input;
  require("internal/validators").validateString(input, "url");
  const url = new Url();
  const [front, back] = splitAt(input.trim(), /[?#]/);
  let rest = front.replaceAll("\\", "/") + back;

  url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length);
  if (url.protocol !== "javascript:") {
    const mayHaveHost = slashesDenoteHost || url.protocol !== null || /^\/\/[^@/]+@[^@/]/.test(rest);
    if (mayHaveHost && rest.startsWith("//")) {
      url.slashes = true;
      rest = parseAuthority(url, rest.slice(2), input);
    } else if (url.protocol !== null && !HIERARCHICAL.test(url.protocol)) {
      rest = parseAuthority(url, rest, input);
    }
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncode);
  }

  const [path, hash] = splitAt(rest, /#/);
  const [pathname, search] = splitAt(path, /\?/);
  url.hash = hash || null;
  url.search = search || null;
  if (parsesQuery) url.query = require("querystring").parse(search.slice(1));
  else if (search !== "") url.query = search.slice(1);
  url.pathname = pathname || (url.hostname && HIERARCHICAL.test(url.protocol) ? "/" : null);
  return updateDerived(url);
}

const withPrefix = (prefix, text) => (!text || text.startsWith(prefix) ? (text ?? "") : prefix + text);

function formatHost({ auth, host, hostname, port }) {
  if (!host && !hostname) return "";
  const user = auth ? `${encodeURIComponent(auth).replaceAll("%3A", ":")}@` : "";
  if (host) return user + host;
  const name = hostname.includes(":") && !hostname.startsWith("[") ? `[${hostname}]` : hostname;
  return user + name + (port ? `:${port}` : "");
}

function formatParts(url) {
  const protocol = url.protocol && !url.protocol.endsWith(":") ? `${url.protocol}:` : url.protocol || "";
  const host = formatHost(url);
  const pathname = (url.pathname || "").replace(/[#?]/g, percentEncode);
  const query = typeof url.query === "object" && !url.search ? require("querystring").stringify(url.query) : "";
  const search = withPrefix("?", url.search || query).replaceAll("#", "%23");
  let middle = host + pathname;
  if (url.slashes || (host && HIERARCHICAL.test(protocol))) middle = `//${host}${withPrefix("/", pathname)}`;
  else if (protocol === "file:") middle = `//${pathname}`;
  return protocol + middle + search + withPrefix("#", url.hash || "");
}

/** Removes `.` and `..`. A relative path keeps each `..` that leads out of it. */
function normalize(path) {
  const isAbsolute = path.startsWith("/");
  const segments = path.split("/").slice(isAbsolute ? 1 : 0);
  const kept = [];
  for (const segment of segments) {
    if (segment === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (segment === ".." ? !isAbsolute : segment !== ".") kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1)) && kept.length > 0) kept.push("");
  return (isAbsolute ? "/" : "") + kept.join("/");
}

function resolveObject(from, to) {
  const base = parse(from, false, true);
  const reference = parse(to, false, true);
  const url = Object.assign(new Url(), reference);
  if (reference.protocol !== null && reference.protocol !== base.protocol) return url;
  url.protocol = base.protocol;
  if (reference.host === null) {
    for (const field of ["slashes", "auth", "host", "hostname", "port"]) url[field] = base[field];
    if (reference.pathname === null) {
      url.pathname = base.pathname;
      if (reference.search === null) Object.assign(url, { search: base.search, query: base.query });
    } else if (!reference.pathname.startsWith("/")) {
      const basePath = base.pathname ?? (base.slashes ? "/" : "");
      url.pathname = basePath.slice(0, basePath.lastIndexOf("/") + 1) + reference.pathname;
    }
  } else if (reference.host === base.host) {
    url.auth ??= base.auth;
  }
  if (url.hostname && HIERARCHICAL.test(url.protocol)) url.pathname ??= "/";
  if (url.pathname !== null) url.pathname = normalize(url.pathname) || null;
  return updateDerived(url);
}

const resolve = (from, to) => resolveObject(from, to).href;

Object.assign(Url.prototype, {
  parse(input, parsesQuery, slashesDenoteHost) {
    return Object.assign(this, parse(input, parsesQuery, slashesDenoteHost));
  },
  format() {
    return formatParts(this);
  },
  resolve(to) {
    return resolve(this, to);
  },
  resolveObject(to) {
    return resolveObject(this, to);
  },
});

module.exports = { Url, formatParts, parse, percentEncode, resolve, resolveObject };
