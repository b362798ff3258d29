"use strict";

// `inspect`, `format` and `formatWithOptions` are the engine's own, which `console` uses too.
module.exports = require("native/inspect").formatters();
