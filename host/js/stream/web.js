// `node:stream/web`
"use strict";

module.exports = {
  ...require("internal/web_streams/readable"),
  ...require("internal/web_streams/writable"),
  ...require("internal/web_streams/transform"),
  ...require("internal/web_streams/strategies"),
  ...require("internal/web_streams/codecs"),
};
