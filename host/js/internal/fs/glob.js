// `fs.glob`. It reads only the folders that a pattern can lead into, and no wildcard leads through a link.
"use strict";

const { unsupported } = require("internal/errors");
const { pathText } = require("internal/fs/arguments");
const { S_IFMT } = require("internal/fs/constants");
const { nextTurn } = require("internal/fs/later");
const fs = require("internal/fs/paths");
const { Dirent } = require("internal/fs/stats");
const { ANY_DEPTH, compile, matches } = require("internal/glob");
const { validateObject, validateString } = require("internal/validators");
const { basename, dirname, join, resolve } = require("path");

/** What is missing or unreadable has no matches. */
function unlessUnreadable(read) {
  try {
    return read();
  } catch (error) {
    if (error.syscall === undefined) throw error;
    return undefined;
  }
}

function compileAll(patterns, name) {
  return [patterns].flat().flatMap((pattern) => {
    validateString(pattern, name);
    return compile(pattern);
  });
}

/** Its paths are as the pattern spells them: relative to `cwd`, or absolute. */
class Search {
  #cwd;
  #withFileTypes;
  #excludes;

  constructor(options) {
    validateObject(options, "options");
    const { cwd = ".", exclude = [], followSymlinks, withFileTypes } = options;
    if (followSymlinks) throw unsupported("the option 'followSymlinks' of glob");
    this.#cwd = pathText(cwd, "options.cwd");
    this.#withFileTypes = withFileTypes;
    if (typeof exclude === "function") {
      this.#excludes = (path) => exclude(this.resultFor(path));
    } else {
      const excluded = compileAll(exclude, "options.exclude");
      this.#excludes = (path) => matches(path.split("/"), excluded);
    }
  }

  #stat(path, stat) {
    return unlessUnreadable(() => stat(resolve(this.#cwd, path)));
  }

  #entriesOf(path) {
    return unlessUnreadable(() => fs.readdir(resolve(this.#cwd, path), { withFileTypes: true })) ?? [];
  }

  resultFor(path) {
    if (!this.#withFileTypes) return path;
    const full = path[0] === "/" ? path : join(this.#cwd, path);
    return new Dirent(basename(full), this.#stat(path, fs.lstat)?.mode & S_IFMT, dirname(full));
  }

  *#enter(path, segments) {
    if (!this.#excludes(path)) yield* this.walk(path, segments);
  }

  /** `path` exists, and has matched all that came before `segments`. */
  *walk(path, segments) {
    const [segment, ...rest] = segments;
    if (segment === undefined) {
      yield path;
    } else if (segment === "") {
      if (this.#stat(path, fs.stat)?.isDirectory()) yield path;
    } else if (typeof segment === "string") {
      if (this.#stat(join(path, segment), fs.lstat)) yield* this.#enter(join(path, segment), rest);
    } else if (segment === ANY_DEPTH) {
      yield* this.walk(path, rest);
      for (const entry of this.#entriesOf(path).filter(({ name }) => name[0] !== ".")) {
        if (entry.isDirectory()) yield* this.#enter(join(path, entry.name), segments);
        else if (rest.length === 0) yield* this.#enter(join(path, entry.name), rest);
      }
    } else {
      for (const entry of this.#entriesOf(path).filter(({ name }) => segment.test(name))) {
        if (entry.isDirectory() || rest.length === 0) yield* this.#enter(join(path, entry.name), rest);
      }
    }
  }
}

function globSync(patterns, options = {}) {
  const search = new Search(options);
  const found = new Set();
  for (const segments of compileAll(patterns, "pattern")) {
    const isAbsolute = segments[0] === "" && segments.length > 1;
    for (const path of search.walk(isAbsolute ? "/" : ".", segments.slice(isAbsolute ? 1 : 0))) found.add(path);
  }
  return Array.from(found, (path) => search.resultFor(path));
}

async function* glob(patterns, options) {
  const results = globSync(patterns, options);
  await nextTurn();
  yield* results;
}

module.exports = { glob, globSync };
