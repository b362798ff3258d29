// Glob patterns: `*`, `?`, `[…]`, `**`, braces, and groups such as `+(a|b)`. No wildcard matches a leading dot.
"use strict";

/** The segment that stands for any number of folders. */
const ANY_DEPTH = Symbol("**");

/** Braces with no others inside, around alternatives or a range. */
const BRACES = /\{([^{}]*,[^{}]*)\}|\{(-?\d+)\.\.(-?\d+)\}/;
const TOKEN = /[?*+@!]\(|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|[^]/gu;
const GROUP_ENDS = { "?": ")?", "*": ")*", "+": ")+", "@": ")" };
const NAMED_CLASSES = {
  alnum: "\\p{L}\\p{Nd}",
  alpha: "\\p{L}",
  digit: "\\p{Nd}",
  lower: "\\p{Ll}",
  punct: "\\p{P}",
  space: "\\s",
  upper: "\\p{Lu}",
  word: "\\p{L}\\p{Nd}_",
  xdigit: "\\da-fA-F",
};

function expandBraces(pattern) {
  const match = BRACES.exec(pattern);
  if (match === null) return [pattern];
  const [whole, list, from, to] = match;
  const least = Math.min(from, to);
  const width = /^0\d/.test(from) ? from.length : 0;
  const numberAt = (_, index) => `${least + index}`.padStart(width, "0");
  const choices = list?.split(",") ?? Array.from({ length: Math.abs(to - from) + 1 }, numberAt);
  const before = pattern.slice(0, match.index);
  const after = pattern.slice(match.index + whole.length);
  return [...new Set(choices.flatMap((choice) => expandBraces(before + choice + after)))];
}

function classSource(token) {
  const isNegated = token[1] === "!" || token[1] === "^";
  const translate = (text, name) => {
    if (name === undefined) return `\\${text}`;
    if (Object.hasOwn(NAMED_CLASSES, name)) return NAMED_CLASSES[name];
    throw require("internal/errors").unsupported(`the class ${text} in a glob`);
  };
  return `[${isNegated ? "^" : ""}${token.slice(isNegated ? 2 : 1, -1).replace(/\[:(\w+):\]|[[\]]/g, translate)}]`;
}

/** The index of the token that closes the group at `start`, or -1. */
function endOfGroup(tokens, start) {
  let depth = 0;
  return tokens.findIndex((token, index) => {
    if (index >= start && isGroupStart(token)) depth++;
    return index > start && token === ")" && --depth === 0;
  });
}

const isGroupStart = (token) => token.length === 2 && token[1] === "(";

function sourceOf(tokens, isInGroup) {
  let source = "";
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    const end = isGroupStart(token) ? endOfGroup(tokens, i) : -1;
    if (end >= 0) {
      const inner = sourceOf(tokens.slice(i + 1, end), true);
      // `!(a)b` is anything that ends in `b`, except `ab`.
      if (token[0] === "!") source += `(?!(?:${inner})${sourceOf(tokens.slice(end + 1), isInGroup)}$).*`;
      else source += `(?:${inner}${GROUP_ENDS[token[0]]}`;
      i = end;
    } else if (isGroupStart(token)) {
      source += sourceOf([...token], false);
    } else if (token === "*") {
      if (tokens[i - 1] !== "*") source += ".*";
    } else if (token === "?") {
      source += ".";
    } else if (token[0] === "[" && token.length > 2) {
      source += classSource(token);
    } else {
      source += token === "|" && isInGroup ? token : RegExp.escape(token);
    }
  }
  return source;
}

function segmentOf(text) {
  if (text === "**") return ANY_DEPTH;
  if (!/[*?[(]/.test(text)) return text;
  return new RegExp(`^${text[0] === "." ? "" : "(?!\\.)"}(?=.)${sourceOf(text.match(TOKEN), false)}$`, "su");
}

/** Gives the segments of each alternative. A segment is a name, a `RegExp` or `ANY_DEPTH`. */
function compile(pattern) {
  return expandBraces(pattern).map((each) => each.split(/[\\/]+/).map(segmentOf));
}

function segmentsMatch(names, segments) {
  if (segments.length === 0) return names.length === 0 || (names.length === 1 && names[0] === "");
  if (names.length === 0) return false;
  const [segment, ...rest] = segments;
  if (segment !== ANY_DEPTH) {
    const fits = typeof segment === "string" ? segment === names[0] : segment.test(names[0]);
    return fits && segmentsMatch(names.slice(1), rest);
  }
  if (rest.length === 0) return names.every((name) => name[0] !== ".");
  return segmentsMatch(names, rest) || (names[0][0] !== "." && segmentsMatch(names.slice(1), segments));
}

/** `names` are the segments of a path, and `alternatives` come from `compile`. */
const matches = (names, alternatives) => alternatives.some((segments) => segmentsMatch(names, segments));

module.exports = { ANY_DEPTH, compile, matches };
