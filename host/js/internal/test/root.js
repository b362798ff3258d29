// The parent of a program's outermost tests. It gives stray errors to the test that caused them, and ends the run.
"use strict";

const report = require("internal/test/report");
const { Test, running } = require("internal/test/tree");
const process = require("process");
const { setImmediate } = require("timers");

const STALLED = "Promise resolution is still pending but the event loop has already resolved";

class Root extends Test {
  constructor() {
    super(null, "<root>", {});
    process.on("uncaughtException", (error) => this.#blame(error));
    process.on("beforeExit", () => this.#cancelStalled());
    process.on("exit", () => {
      if (!report.summary(this)) process.exitCode ||= 1;
    });
  }

  /** The hooks for the end may stop what keeps the program alive, so they cannot wait for its exit. */
  schedule(child) {
    const queue = super.schedule(child);
    queue.then(() => setImmediate(() => queue === this.queue && this.runHooksOnce("after")));
    return queue;
  }

  #blame(error) {
    const test = running.getStore();
    if (test !== undefined && !test.isOver) test.interrupt(error, false);
    else this.failure ??= { error };
  }

  #cancelStalled() {
    const unfinishedChild = (test) => test.children.find((child) => !child.isOver);
    let test = unfinishedChild(this);
    if (test === undefined) return;
    while (unfinishedChild(test) !== undefined) test = unfinishedChild(test);
    if (test.failure !== undefined) return;
    test.interrupt(STALLED, true);
    // This makes the loop turn again, so that a later test that stalls is found too.
    setImmediate(() => {});
  }
}

let root;

function currentSuite() {
  const test = running.getStore();
  return test !== undefined && !test.isOver ? test : (root ??= new Root());
}

module.exports = { currentSuite };
