// `node:stream/promises`
"use strict";

const { finished: whenFinished } = require("internal/streams/finished");
const { runPipeline } = require("internal/streams/pipeline");
const { isIterable, isStream, isWebPair, isWebWritable } = require("internal/streams/status");
const { validateBoolean } = require("internal/validators");

function finished(stream, options) {
  if (options?.cleanup) validateBoolean(options.cleanup, "cleanup");
  return new Promise((resolve, reject) => {
    const cleanUp = whenFinished(stream, options, (error) => {
      if (options?.cleanup) cleanUp();
      if (error) reject(error);
      else resolve();
    });
  });
}

function pipeline(...stages) {
  const last = stages.at(-1);
  const isStage = typeof last !== "object" || [isStream, isIterable, isWebWritable, isWebPair].some((is) => is(last));
  const options = isStage ? undefined : stages.pop();
  return new Promise((resolve, reject) => {
    runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

module.exports = { finished, pipeline };
