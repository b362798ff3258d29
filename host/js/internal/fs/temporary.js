// Temporary folders that `using` removes.
"use strict";

const { withPromise } = require("internal/fs/later");
const { mkdtemp, rm } = require("internal/fs/paths");
const { resolve } = require("path");

function makeSync(prefix, options) {
  const path = mkdtemp(prefix, options);
  // The current folder may change before the removal.
  const absolute = resolve(`${path}`);
  const remove = () => rm(absolute, { force: true, recursive: true });
  return { path, remove, [Symbol.dispose]: remove };
}

async function make(prefix, options) {
  const folder = await withPromise(makeSync)(prefix, options);
  const remove = withPromise(folder.remove);
  return { path: folder.path, remove, [Symbol.asyncDispose]: remove };
}

module.exports = { make, makeSync };
