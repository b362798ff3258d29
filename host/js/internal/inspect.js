"use strict";

const native = require("native/inspect");

function inspect(value) {
  return native.inspect(value);
}
inspect.custom = Symbol.for("nodejs.util.inspect.custom");

function format(...values) {
  return values.map((value) => (typeof value === "string" ? value : inspect(value))).join(" ");
}

function formatWithOptions(_options, ...values) {
  return format(...values);
}

module.exports = { format, formatWithOptions, inspect };
