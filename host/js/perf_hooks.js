// `node:perf_hooks`
"use strict";

const { Performance, performance } = require("internal/performance/performance");
const timeline = require("internal/performance/timeline");
const lacking = require("internal/util/lacking");

const ABSENT = `
  PerformanceResourceTiming createHistogram createSlidingWindowHistogram eventLoopUtilization importHistogram
  monitorEventLoopDelay`;

module.exports = {
  Performance,
  PerformanceEntry: timeline.PerformanceEntry,
  PerformanceMark: timeline.PerformanceMark,
  PerformanceMeasure: timeline.PerformanceMeasure,
  PerformanceObserver: timeline.PerformanceObserver,
  PerformanceObserverEntryList: timeline.PerformanceObserverEntryList,
  constants: {},
  timerify: timeline.timerify,
  performance,
  ...lacking("perf_hooks", ABSENT),
};
