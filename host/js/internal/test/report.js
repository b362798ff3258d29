// Prints the results of tests, in the form of Node's reporter `spec`.
"use strict";

const { inspect } = require("internal/inspect");
const { now } = require("native/scheduling");
const process = require("process");

const counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
const failures = [];
/** The tests whose names have been printed above their children. */
const announced = new WeakSet();

const print = (depth, text) => process.stdout.write(`${"  ".repeat(depth)}${text}\n`);
const noteOf = (flag, word) => ` # ${typeof flag === "string" ? flag : word}`;

function outcomeOf({ failure, skip, todo }) {
  if (skip) return "skipped";
  if (todo) return "todo";
  if (failure === undefined) return "pass";
  return failure.isCancelled ? "cancelled" : "fail";
}

function lineOf({ failure, name, skip, todo }, duration) {
  const title = `${name} (${Number(duration.toFixed(6))}ms)`;
  if (skip) return `${failure ? "✖" : "﹣"} ${title}${noteOf(skip, "SKIP")}`;
  if (todo) return `${failure ? "⚠" : "✔"} ${title}${noteOf(todo, "TODO")}`;
  return `${failure ? "✖" : "✔"} ${title}`;
}

function result(test, duration) {
  for (const ancestor of test.ancestors.slice(1)) {
    if (!announced.has(ancestor)) print(ancestor.depth, `▶ ${ancestor.name}`);
    announced.add(ancestor);
  }
  const line = lineOf(test, duration);
  print(test.depth, line);
  for (const message of test.diagnostics) print(test.depth, `ℹ ${message}`);
  counts[test.isSuite ? "suites" : "tests"]++;
  if (!test.isSuite) counts[outcomeOf(test)]++;
  if (test.failure !== undefined && !test.failure.isInherited) failures.push({ line, test });
}

/** Gives whether the run has passed. */
function summary(root) {
  if (root.failure !== undefined) failures.push({ line: "✖ outside any test", test: root });
  for (const [name, count] of Object.entries(counts)) print(0, `ℹ ${name} ${count}`);
  print(0, `ℹ duration_ms ${Number(now().toFixed(6))}`);
  const hasPassed = failures.every(({ test }) => test.todo);
  if (hasPassed) return true;
  print(0, "\n✖ failing tests:");
  for (const { line, test } of failures) print(0, `\n${line}\n${inspect(test.failure.error).replace(/^/gm, "  ")}`);
  return false;
}

module.exports = { result, summary };
