// The synchronous operations on paths and folders. Each has the name that it has in `fs`, without `Sync`.
"use strict";

const { decodeName, modeOf, optionsOf, pathOf, pathText, secondsOf, validateOwner } = require("internal/fs/arguments");
const { COPYFILE_EXCL, COPYFILE_FICLONE_FORCE, S_IFDIR, S_IFLNK } = require("internal/fs/constants");
const { Dirent, statsOf } = require("internal/fs/stats");
const { validateInteger } = require("internal/validators");
const native = require("native/files");

const STATFS_FIELDS = ["type", "bsize", "blocks", "bfree", "bavail", "files", "ffree"];

const errors = () => require("internal/errors");

function stat(path, options, followsLink) {
  const fields = native.stat(pathOf(path), followsLink, options?.throwIfNoEntry === false);
  return fields === null ? undefined : statsOf(fields, options);
}

function statfs(path, options) {
  const numbers = native.statfs(pathOf(path)).map(options?.bigint ? BigInt : Number);
  return Object.fromEntries(STATFS_FIELDS.map((name, index) => [name, numbers[index]]));
}

function readdir(path, options) {
  const { encoding, withFileTypes, recursive } = optionsOf(options);
  const root = pathOf(path);
  const results = [];
  const folders = [{ path: root, prefix: "" }];
  for (const folder of folders) {
    for (const [name, type] of native.readdir(folder.path)) {
      if (withFileTypes) results.push(new Dirent(decodeName(name, encoding), type, folder.path));
      else results.push(decodeName(folder.prefix + name, encoding));
      if (!recursive || (type !== S_IFDIR && type !== S_IFLNK)) continue;
      const inner = require("path").join(pathText(folder.path), decodeName(name));
      // As in Node, a listing of names follows links. A loop ends where the system stops resolving it.
      if (type === S_IFDIR || (!withFileTypes && native.exists(`${inner}/`))) {
        folders.push({ path: inner, prefix: `${folder.prefix}${name}/` });
      }
    }
  }
  return results;
}

/** Gives the first folder that it has made. */
function makeWithParents(path, mode) {
  try {
    native.mkdir(path, mode);
    return path;
  } catch (error) {
    if (error.code !== "ENOENT" && stat(path, { throwIfNoEntry: false }, true)?.isDirectory()) return undefined;
    const parent = require("path").dirname(path);
    // Where the parent exists, as in /proc, making it would not help.
    if (error.code !== "ENOENT" || native.exists(parent)) throw error;
    const first = makeWithParents(parent, mode);
    makeWithParents(path, mode);
    return first;
  }
}

function mkdir(path, options) {
  const { mode = 0o777, recursive } = typeof options === "object" ? (options ?? {}) : { mode: options };
  return recursive ? makeWithParents(pathText(path), modeOf(mode)) : native.mkdir(pathOf(path), modeOf(mode));
}

/** Failures that another process can cause for a moment. */
const PASSING_FAILURES = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

/** Each retry waits one `retryDelay` longer than the last. */
function removeTree(path, { maxRetries = 0, retryDelay = 100 }) {
  validateInteger(maxRetries, "options.maxRetries", 0);
  validateInteger(retryDelay, "options.retryDelay", 0);
  for (let retry = 1; ; retry++) {
    try {
      return native.removeTree(pathOf(path));
    } catch (error) {
      if (retry > maxRetries || !PASSING_FAILURES.includes(error.code)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retry * retryDelay);
    }
  }
}

function rm(path, { force, recursive, ...retries } = {}) {
  const stats = stat(path, { throwIfNoEntry: !force }, false);
  if (stats === undefined) return;
  if (!stats.isDirectory()) {
    native.unlink(pathOf(path));
  } else if (recursive) {
    removeTree(path, retries);
  } else {
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
    throw Object.assign(errors().codedError(Error, "ERR_FS_EISDIR", message), { syscall: "rm", path });
  }
}

function rmdir(path, options) {
  if (options?.recursive && stat(path, undefined, false).isDirectory()) removeTree(path, options);
  else native.rmdir(pathOf(path));
}

function copyFile(from, to, mode) {
  validateInteger((mode ??= 0), "mode", 0, 7);
  if (mode & COPYFILE_FICLONE_FORCE) throw errors().unsupported("COPYFILE_FICLONE_FORCE");
  native.copyFile(pathOf(from, "src"), pathOf(to, "dest"), (mode & COPYFILE_EXCL) !== 0);
}

function access(path, mode) {
  validateInteger((mode ??= 0), "mode", 0, 7);
  native.access(pathOf(path), mode);
}

function chown(path, uid, gid, followsLink) {
  validateOwner(uid, gid);
  native.chown(pathOf(path), uid, gid, followsLink);
}

function utimes(path, atime, mtime, followsLink) {
  native.utimes(pathOf(path), secondsOf(atime, "atime"), secondsOf(mtime, "mtime"), followsLink);
}

module.exports = {
  access,
  chmod: (path, mode) => native.chmod(pathOf(path), modeOf(mode)),
  chown: (path, uid, gid) => chown(path, uid, gid, true),
  copyFile,
  lchown: (path, uid, gid) => chown(path, uid, gid, false),
  link: (existing, path) => native.link(pathOf(existing, "existingPath"), pathOf(path, "newPath")),
  lstat: (path, options) => stat(path, options, false),
  lutimes: (path, atime, mtime) => utimes(path, atime, mtime, false),
  mkdir,
  mkdtemp: (prefix, options) => decodeName(native.mkdtemp(pathOf(prefix, "prefix")), optionsOf(options).encoding),
  opendir: (path, options) =>
    new (require("internal/fs/dir"))(path, readdir(path, { ...options, withFileTypes: true })),
  readdir,
  readlink: (path, options) => decodeName(native.readlink(pathOf(path)), optionsOf(options).encoding),
  realpath: (path, options) =>
    decodeName(native.realpath(pathOf(path === "" ? "." : path)), optionsOf(options).encoding),
  rename: (from, to) => native.rename(pathOf(from, "oldPath"), pathOf(to, "newPath")),
  rm,
  rmdir,
  stat: (path, options) => stat(path, options, true),
  statfs,
  symlink: (target, path) => native.symlink(pathOf(target, "target"), pathOf(path)),
  unlink: (path) => native.unlink(pathOf(path)),
  utimes: (path, atime, mtime) => utimes(path, atime, mtime, true),
};
