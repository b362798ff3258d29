"use strict";

/**
 * Exports for what Fanjet does not have, which throw only when they are called. `names` has spaces between.
 * `need` is the larger thing that is missing, such as "sockets", if there is one.
 */
function lacking(module, names, need = undefined) {
  const exports = {};
  for (const name of names.trim().split(/\s+/)) {
    const thrower = function () {
      const what = need === undefined ? `${module}.${name}` : `${need}, which ${module}.${name} needs`;
      throw require("internal/errors").unsupported(what);
    };
    exports[name] = Object.defineProperty(thrower, "name", { value: name });
  }
  return exports;
}

module.exports = lacking;
