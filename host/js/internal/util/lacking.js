"use strict";

/** Exports for what Fanjet does not have, which throw only when they are called. `names` has spaces between. */
function lacking(module, names) {
  const exports = {};
  for (const name of names.trim().split(/\s+/)) {
    const thrower = function () {
      throw require("internal/errors").unsupported(`${module}.${name}`);
    };
    exports[name] = Object.defineProperty(thrower, "name", { value: name });
  }
  return exports;
}

module.exports = lacking;
