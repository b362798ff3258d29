// `node:tty`
"use strict";

const { handleOf } = require("internal/fs/descriptors");
const InputStream = require("internal/input_stream");
const OutputStream = require("internal/output_stream");
const { hasProcess } = require("native/process");
const native = require("native/terminal");

function isatty(fd) {
  if (!Number.isInteger(fd) || (fd <= 2 && !hasProcess)) return false;
  try {
    return native.isTerminal(handleOf(fd));
  } catch {
    return false;
  }
}

class ReadStream extends InputStream {
  isTTY = true;
  isRaw = false;

  setRawMode(isRaw) {
    native.setRawMode(handleOf(this.fd), Boolean(isRaw));
    this.isRaw = Boolean(isRaw);
    return this;
  }
}

const FORCED_DEPTHS = { __proto__: null, "": 4, 1: 4, true: 4, 2: 8, 3: 24 };

function getColorDepth(env = require("process").env) {
  if (env.FORCE_COLOR !== undefined) return FORCED_DEPTHS[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") return 1;
  if (env.COLORTERM === "truecolor" || env.COLORTERM === "24bit") return 24;
  if (/-256(color)?$/.test(env.TERM ?? "")) return 8;
  return env.COLORTERM || /^(xterm|screen|tmux|vt100|rxvt)|ansi|color|linux/.test(env.TERM ?? "") ? 4 : 1;
}

class WriteStream extends OutputStream {
  isTTY = true;

  constructor(fd) {
    super(fd);
    this.#measure();
    require("process").on("SIGWINCH", () => {
      this.#measure();
      this.emit("resize");
    });
  }

  #measure() {
    [this.columns, this.rows] = native.size(handleOf(this.fd));
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  getColorDepth(env) {
    return getColorDepth(env);
  }

  hasColors(count = 16, env = undefined) {
    return typeof count === "object" ? getColorDepth(count) >= 4 : count <= 2 ** getColorDepth(env);
  }
}

for (const name of ["clearLine", "clearScreenDown", "cursorTo", "moveCursor"]) {
  WriteStream.prototype[name] = function (...args) {
    return require("readline")[name](this, ...args);
  };
}

module.exports = { ReadStream, WriteStream, isatty };
