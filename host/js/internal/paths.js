// The functions of `node:path`, for one system's way of writing paths.
"use strict";

const { validateObject, validateString } = require("internal/validators");

/** Resolves `.` and `..`. Above a root there is nothing to go up to. */
function simplify(segments, isAbsolute) {
  const kept = [];
  for (const segment of segments) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (!isAbsolute) kept.push(segment);
  }
  return kept;
}

/** Where the extension of a file's name starts. A leading dot starts none. */
function extensionStart(name) {
  const dot = name.lastIndexOf(".");
  return dot <= 0 || name === ".." ? name.length : dot;
}

/**
 * `system.rootOf(path)` gives `{ length, device, isAbsolute }`: how much of the path is its root, and the drive or
 * share in that, normalized. `system.fold` makes names comparable.
 */
function pathFunctions(system) {
  const { sep, delimiter, isSeparator, split, rootOf, fold } = system;

  function build({ device, isAbsolute }, segments) {
    return device + (isAbsolute ? sep : "") + simplify(segments, isAbsolute).join(sep);
  }

  function normalize(path) {
    validateString(path, "path");
    const root = rootOf(path);
    let result = build(root, split(path.slice(root.length)));
    if (result === root.device && !root.isAbsolute) result += ".";
    return isSeparator(path.at(-1)) && !result.endsWith(sep) ? result + sep : result;
  }

  function join(...paths) {
    for (const path of paths) validateString(path, "path");
    const parts = paths.filter((path) => path !== "");
    const joined = parts.join(sep);
    // Two separators that only meet here must not start the name of a share.
    const startsWithRoot = parts.length > 1 && parts[0].length === 1 && isSeparator(parts[0]);
    return normalize(startsWithRoot ? `${sep}.${joined}` : joined);
  }

  function resolve(...paths) {
    const root = { device: "", isAbsolute: false };
    let rest = "";
    for (let index = paths.length - 1; index >= -1 && !system.isComplete(root); index--) {
      const path = index < 0 ? require("process").cwd() : paths[index];
      if (typeof path !== "string") validateString(path, `paths[${index}]`);
      const { length, device, isAbsolute } = rootOf(path);
      if (device !== "" && root.device !== "" && fold(device) !== fold(root.device)) continue;
      root.device ||= device;
      if (root.isAbsolute) continue;
      rest = path.slice(length) + sep + rest;
      root.isAbsolute = isAbsolute;
    }
    return build(root, split(rest)) || ".";
  }

  function relative(from, to) {
    validateString(from, "from");
    validateString(to, "to");
    const [start, end] = [resolve(from), resolve(to)].map((path) => {
      const { length, device } = rootOf(path);
      return { path, device, segments: simplify(split(path.slice(length)), true) };
    });
    if (fold(start.device) !== fold(end.device)) return end.path;
    let common = 0;
    const most = Math.min(start.segments.length, end.segments.length);
    while (common < most && fold(start.segments[common]) === fold(end.segments[common])) common++;
    return [...start.segments.slice(common).fill(".."), ...end.segments.slice(common)].join(sep);
  }

  /** Where the last name starts and ends, without the separators after it, and where the root ends. */
  function lastName(path) {
    validateString(path, "path");
    const rootEnd = rootOf(path).length;
    let end = path.length;
    while (end > rootEnd && isSeparator(path[end - 1])) end--;
    let start = end;
    while (start > rootEnd && !isSeparator(path[start - 1])) start--;
    return { rootEnd, start, end };
  }

  function dirname(path) {
    const { rootEnd, start } = lastName(path);
    return path.slice(0, Math.max(start - 1, rootEnd)) || ".";
  }

  function basename(path, suffix) {
    if (suffix !== undefined) validateString(suffix, "suffix");
    const { start, end } = lastName(path);
    const name = path.slice(start, end);
    if (suffix === path) return "";
    return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  }

  function extname(path) {
    const name = basename(path);
    return name.slice(extensionStart(name));
  }

  function parse(path) {
    const { rootEnd, start, end } = lastName(path);
    const base = path.slice(start, end);
    const dot = extensionStart(base);
    const dir = path.slice(0, Math.max(start - 1, rootEnd));
    return { root: path.slice(0, rootEnd), dir, base, ext: base.slice(dot), name: base.slice(0, dot) };
  }

  function format(parts) {
    validateObject(parts, "pathObject");
    const { root, name, ext } = parts;
    const dir = parts.dir || root;
    const base = parts.base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
    return dir ? `${dir}${dir === root ? "" : sep}${base}` : base;
  }

  function isAbsolute(path) {
    validateString(path, "path");
    return rootOf(path).isAbsolute;
  }

  function matchesGlob(path, pattern) {
    validateString(path, "path");
    validateString(pattern, "pattern");
    const { compile, matches } = require("internal/glob");
    return matches(system.split(normalize(path)), compile(pattern.replace(/^\.\//, "")));
  }

  const toNamespacedPath = (path) =>
    typeof path === "string" && path !== "" ? system.namespaced(path, resolve) : path;

  return {
    resolve,
    normalize,
    isAbsolute,
    join,
    relative,
    toNamespacedPath,
    _makeLong: toNamespacedPath,
    dirname,
    basename,
    extname,
    format,
    parse,
    matchesGlob,
    sep,
    delimiter,
  };
}

module.exports = { pathFunctions };
