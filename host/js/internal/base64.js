// `atob` and `btoa`, which throw a `DOMException` here.
"use strict";

const native = require("native/util");
const { withDomException } = require("internal/web");

const convert = (conversion, args) => withDomException("InvalidCharacterError", () => conversion(...args));

function atob(_text) {
  return convert(native.atob, arguments);
}

function btoa(_text) {
  return convert(native.btoa, arguments);
}

module.exports = { atob, btoa };
