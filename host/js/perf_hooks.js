// `node:perf_hooks`
"use strict";

const { Performance, performance } = require("internal/performance/performance");
const timeline = require("internal/performance/timeline");
const lacking = require("internal/util/lacking");

module.exports = {
  Performance,
  PerformanceEntry: timeline.PerformanceEntry,
  PerformanceMark: timeline.PerformanceMark,
  PerformanceMeasure: timeline.PerformanceMeasure,
  PerformanceObserver: timeline.PerformanceObserver,
  PerformanceObserverEntryList: timeline.PerformanceObserverEntryList,
  timerify: timeline.timerify,
  performance,
  ...lacking("perf_hooks", "PerformanceResourceTiming createHistogram eventLoopUtilization monitorEventLoopDelay"),
};
