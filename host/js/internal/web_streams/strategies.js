// The two usual ways to measure the queue of a web stream.
"use strict";

const { codedError } = require("internal/errors");
const { validateObject } = require("internal/validators");
const { defineInterface } = require("internal/web");

class Strategy {
  #highWaterMark;

  constructor(init) {
    validateObject(init, "init");
    if (init.highWaterMark === undefined) {
      throw codedError(TypeError, "ERR_MISSING_OPTION", "init.highWaterMark is required");
    }
    this.#highWaterMark = +init.highWaterMark;
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }
}

class ByteLengthQueuingStrategy extends Strategy {
  size(chunk) {
    return chunk.byteLength;
  }
}

class CountQueuingStrategy extends Strategy {
  size() {
    return 1;
  }
}

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
for (const Class of Object.values(module.exports)) defineInterface(Class, ["highWaterMark"]);
