// Text with a terminal's escape sequences in it.
// oxlint-disable no-control-regex
"use strict";

const { validateBoolean, validateObject, validateString } = require("internal/validators");

const errors = () => require("internal/errors");

/** An operating system command with its terminator, a control sequence, or a short escape (ECMA-48). */
const ESCAPE_SEQUENCE =
  /\x1b][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[(#)]?[\dA-PR-TZcf-nq-uy=><~]/g;
const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;

function stripVTControlCharacters(text) {
  validateString(text, "str");
  return text.replace(ESCAPE_SEQUENCE, "");
}

/** The codes that turn a style on and off. */
function codesOf(style) {
  if (HEX_COLOR.test(style)) {
    const digits = style.length === 4 ? style.replace(/\w/g, "$&$&") : style;
    return [
      `38;2;${digits
        .match(/\w\w/g)
        .map((pair) => parseInt(pair, 16))
        .join(";")}`,
      39,
    ];
  }
  const { colors } = require("internal/inspect").inspect;
  if (typeof style === "string" && Object.hasOwn(colors, style)) return colors[style];
  const names = Object.getOwnPropertyNames(colors).map((name) => `'${name}'`);
  throw errors().invalidArgValue("format", style, `must be one of: ${names.join(", ")}`);
}

function showsColors(stream) {
  if (require("process").env.FORCE_COLOR !== undefined) return require("tty").WriteStream.prototype.getColorDepth() > 2;
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

function styleText(format, text, options = {}) {
  validateString(text, "text");
  validateObject(options, "options");
  const { validateStream = true } = options;
  validateBoolean(validateStream, "options.validateStream");
  const styles = [format]
    .flat()
    .filter((style) => style !== "none")
    .map(codesOf);
  if (validateStream) {
    const stream = options.stream ?? require("process").stdout;
    if (typeof stream.write !== "function")
      throw errors().invalidArgType("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
    if (!showsColors(stream)) return text;
  }
  let opening = "";
  let closing = "";
  for (const [on, off] of styles) {
    const open = `\x1b[${on}m`;
    const close = `\x1b[${off}m`;
    // Where styled text inside ends, this style goes on. Bold and dim add up, so the inner one is turned off first.
    const resume = (_, index) => (index + close.length < text.length ? (off === 22 ? close : "") + open : close);
    text = text.replaceAll(close, resume);
    opening += open;
    closing = close + closing;
  }
  return opening + text + closing;
}

module.exports = { showsColors, stripVTControlCharacters, styleText };
