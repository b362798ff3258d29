// `node:path`
"use strict";

const { pathFunctions } = require("internal/paths");

const ROOTED = { length: 1, device: "", isAbsolute: true };
const RELATIVE = { length: 0, device: "", isAbsolute: false };

const posix = pathFunctions({
  sep: "/",
  delimiter: ":",
  isSeparator: (character) => character === "/",
  split: (path) => path.split("/"),
  rootOf: (path) => (path[0] === "/" ? ROOTED : RELATIVE),
  isComplete: (root) => root.isAbsolute,
  fold: (name) => name,
  namespaced: (path) => path,
});

/** A drive or a share, and then perhaps a separator. */
const WINDOWS_ROOT = /^(?:([a-z]:)|[\\/]{2}([^\\/]+)[\\/]+([^\\/]+))?([\\/])?/i;

const win32 = pathFunctions({
  sep: "\\",
  delimiter: ";",
  isSeparator: (character) => character === "/" || character === "\\",
  split: (path) => path.split(/[\\/]/),
  rootOf(path) {
    const [root, drive = "", server, share, separator] = WINDOWS_ROOT.exec(path);
    const device = server === undefined ? drive : `\\\\${server}\\${share}`;
    return { length: root.length, device, isAbsolute: server !== undefined || separator !== undefined };
  },
  isComplete: (root) => root.isAbsolute && root.device !== "",
  fold: (name) => name.toLowerCase(),
  namespaced(path, resolve) {
    const resolved = resolve(path);
    if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC${resolved.slice(1)}`;
    return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
  },
});

Object.assign(win32, { win32, posix });
module.exports = Object.assign(posix, { win32, posix });
