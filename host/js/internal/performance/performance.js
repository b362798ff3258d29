// The global `performance`. Most programs want only the clock, so the timeline is loaded apart.
"use strict";

const { now, timeOrigin } = require("native/scheduling");
const { EventTarget } = require("internal/events/target");
const lacking = require("internal/util/lacking");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");

const ABSENT = "clearResourceTimings eventLoopUtilization markResourceTiming setResourceTimingBufferSize";
const TIMELINE = "clearMarks clearMeasures getEntries getEntriesByName getEntriesByType mark measure timerify";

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
}

Performance.prototype.now = now;
Object.assign(Performance.prototype, lacking("performance", ABSENT));
for (const name of TIMELINE.split(" ")) {
  Performance.prototype[name] = (...args) => require("internal/performance/timeline")[name](...args);
}
defineInterface(Performance, ["timeOrigin"]);

module.exports = { Performance, performance: new Performance(INTERNAL) };
