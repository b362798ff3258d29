// `node:url`
"use strict";

const { domainToASCII, domainToUnicode } = require("native/url");
const { Url, formatParts, parse, percentEncode, resolve, resolveObject } = require("internal/url/legacy");
const { URL } = require("internal/url/url");
const lacking = require("internal/util/lacking");

const errors = () => require("internal/errors");
const validators = () => require("internal/validators");

/** Whether it is a `URL`, or one from a package's implementation of the standard. */
const isUrl = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

function format(url, options) {
  if (typeof url === "string") return parse(url).href;
  if (typeof url !== "object" || url === null) throw errors().invalidArgType("urlObject", ["Object", "string"], url);
  if (!(url instanceof URL)) return formatParts(url);
  if (options) validators().validateObject(options, "options");
  const copy = new URL(url);
  if (!(options?.auth ?? true)) Object.assign(copy, { username: "", password: "" });
  if (!(options?.search ?? true)) copy.search = "";
  if (!(options?.fragment ?? true)) copy.hash = "";
  if (!options?.unicode || copy.hostname === "") return copy.href;
  const hostStart = copy.username || copy.password ? copy.href.indexOf("@") : copy.protocol.length;
  return copy.href.slice(0, hostStart) + copy.href.slice(hostStart).replace(copy.hostname, domainToUnicode);
}

/** Gives the `URL`, if it names a file. */
function fileUrlOf(url, isWindows) {
  if (typeof url === "string") url = new URL(url);
  else if (!isUrl(url)) throw errors().invalidArgType("path", ["string", "URL"], url);
  const refuse = (code, message) => errors().codedError(TypeError, code, message);
  if (url.protocol !== "file:") throw refuse("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname !== "" && !isWindows) {
    const message = `File URL host must be "localhost" or empty on ${require("process").platform}`;
    throw refuse("ERR_INVALID_FILE_URL_HOST", message);
  }
  if ((isWindows ? /%2f|%5c/i : /%2f/i).test(url.pathname)) {
    const message = `File URL path must not include encoded ${isWindows ? "\\ or /" : "/"} characters`;
    throw refuse("ERR_INVALID_FILE_URL_PATH", message);
  }
  if (isWindows && url.hostname === "" && !/^\/[a-z]:/i.test(decodeURIComponent(url.pathname))) {
    throw refuse("ERR_INVALID_FILE_URL_PATH", "File URL path must be absolute");
  }
  return url;
}

function fileURLToPath(url, options = undefined) {
  const { hostname, pathname } = fileUrlOf(url, options?.windows);
  const path = decodeURIComponent(pathname);
  if (!options?.windows) return path;
  return (hostname === "" ? path.slice(1) : `//${domainToUnicode(hostname)}${path}`).replaceAll("/", "\\");
}

function fileURLToPathBuffer(url, options = undefined) {
  if (options?.windows) return require("buffer").Buffer.from(fileURLToPath(url, options));
  return require("querystring").unescapeBuffer(fileUrlOf(url, false).pathname);
}

function pathToFileURL(path, options = undefined) {
  validators().validateString(path, "path");
  const paths = options?.windows ? require("path").win32 : require("path");
  const toSlashes = (text) => text.replaceAll(paths.sep, "/");
  let absolute = toSlashes(paths.resolve(path));
  if (toSlashes(path).endsWith("/") && !absolute.endsWith("/")) absolute += "/";
  const escaped = absolute.replace(/[\0- %#?[\\\]^|~]/g, percentEncode); // oxlint-disable-line no-control-regex
  return new URL(escaped.startsWith("//") ? `file:${escaped}` : `file://${escaped.replace(/^\/?/, "/")}`);
}

function urlToHttpOptions(url) {
  validators().validateObject(url, "url");
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const path = `${pathname || ""}${search || ""}`;
  const options = { __proto__: null, ...url, protocol, hostname: hostname?.replace(/^\[(.*)]$/, "$1") };
  Object.assign(options, { hash, search, pathname, path, href });
  if (port !== "") options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLSearchParams: require("internal/url/search_params").URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
  ...lacking("url", "URLPattern"),
};
