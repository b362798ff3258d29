// The global `performance`. Most programs want only the clock, so the timeline is loaded apart.
"use strict";

const { now, timeOrigin } = require("native/scheduling");
const { EventTarget } = require("internal/events/target");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");

class Performance extends EventTarget {
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get timeOrigin() {
    return timeOrigin;
  }

  toJSON() {
    return { timeOrigin };
  }

  eventLoopUtilization() {
    throw require("internal/errors").unsupported("statistics of the event loop");
  }
}

Performance.prototype.now = now;
for (const name of "clearMarks clearMeasures getEntries getEntriesByName getEntriesByType mark measure timerify".split(
  " ",
)) {
  Performance.prototype[name] = (...args) => require("internal/performance/timeline")[name](...args);
}
defineInterface(Performance, ["timeOrigin"]);

module.exports = { Performance, performance: new Performance(INTERNAL) };
