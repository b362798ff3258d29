// The text of a failed call of `assert.ok`, read from the caller's file.
"use strict";

const { callSitesAbove } = require("internal/errors");

/** A bracket, or a string or comment, in which brackets do not count. */
const TOKEN = /[()]|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|\/\/.*|\/\*[^]*?\*\//g;

function textOf(name) {
  try {
    return require("fs").readFileSync(name.startsWith("file:") ? require("url").fileURLToPath(name) : name, "utf8");
  } catch {
    // Evaluated code has no file, and an embedder may allow none.
    return "";
  }
}

/** Gives nothing if the text cannot be found. */
function sourceOfCall(callee) {
  const [site] = callSitesAbove(callee, 1);
  if (!site?.getFileName()) return undefined;
  const [line = "", ...later] = textOf(site.getFileName()).split(/\r?\n/).slice(site.getLineNumber() - 1);
  // The position of a method's call is that of its name.
  const start = line.slice(0, site.getColumnNumber() - 1).search(/[\w$.]*$/);
  const text = [line.slice(start), ...later].join("\n");
  if (!/^[\w$.]+\s*\(/.test(text)) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "(") depth++;
    else if (token === ")" && --depth === 0) return text.slice(0, index + 1);
  }
  return undefined;
}

module.exports = sourceOfCall;
