// `node:path/posix`
"use strict";

module.exports = require("path").posix;
