// `fs.cp`. Its steps are a generator that yields each result of the filter, so that one form can await those.
"use strict";

const { codedError } = require("internal/errors");
const { pathText } = require("internal/fs/arguments");
const fs = require("internal/fs/paths");
const path = require("path");

const refusal = (code, message) => codedError(Error, code, message);

function* copy(from, to, options) {
  if (options.filter !== undefined && !(yield options.filter(from, to))) return;
  const stat = options.dereference ? fs.stat : fs.lstat;
  const source = stat(from);
  const target = stat(to, { throwIfNoEntry: false });
  if (target?.ino === source.ino && target.dev === source.dev) {
    throw refusal("ERR_FS_CP_EINVAL", `src and dest cannot be the same ${to}`);
  }
  if (target !== undefined && source.isDirectory() !== target.isDirectory()) {
    const code = source.isDirectory() ? "ERR_FS_CP_DIR_TO_NON_DIR" : "ERR_FS_CP_NON_DIR_TO_DIR";
    throw refusal(code, `Cannot overwrite ${to} with ${from}: only one is a directory`);
  }

  if (source.isDirectory()) {
    yield* copyFolder(from, to, options);
    if (target === undefined) fs.chmod(to, source.mode);
    return;
  }
  if (target !== undefined && !options.force) {
    if (options.errorOnExist) throw refusal("ERR_FS_CP_EEXIST", `${to} already exists`);
    return;
  }
  if (source.isFIFO() || source.isSocket()) {
    throw refusal(source.isFIFO() ? "ERR_FS_CP_FIFO_PIPE" : "ERR_FS_CP_SOCKET", `Cannot copy ${from}`);
  }
  if (target !== undefined) fs.unlink(to);
  fs.mkdir(path.dirname(to), { recursive: true });
  if (source.isSymbolicLink()) {
    const link = fs.readlink(from);
    fs.symlink(options.verbatimSymlinks ? link : path.resolve(path.dirname(from), link), to);
    return;
  }
  fs.copyFile(from, to, options.mode);
  if (options.preserveTimestamps) fs.utimes(to, source.atimeMs / 1000, source.mtimeMs / 1000);
}

function* copyFolder(from, to, options) {
  if (!options.recursive) throw refusal("ERR_FS_EISDIR", `Recursive option is required to copy a directory: ${from}`);
  if (path.resolve(to).startsWith(`${path.resolve(from)}/`)) {
    throw refusal("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
  }
  const names = fs.readdir(from);
  fs.mkdir(to, { recursive: true });
  for (const name of names) yield* copy(path.join(from, name), path.join(to, name), options);
}

const stepsOf = (from, to, options) => copy(pathText(from, "src"), pathText(to, "dest"), { force: true, ...options });

function copySync(from, to, options) {
  const steps = stepsOf(from, to, options);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) {
      throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", "The filter of cpSync must not return a promise");
    }
  }
}

async function copyAsync(from, to, options) {
  const steps = stepsOf(from, to, options);
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
}

module.exports = { copyAsync, copySync };
