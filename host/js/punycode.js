// `node:punycode` (RFC 3492). It is deprecated, but packages that parse URLs still use it.
"use strict";

const { fromPunycode, toPunycode } = require("native/url");

function converted(result) {
  if (result === null) throw new RangeError("Invalid input");
  return result;
}

const decode = (text) => converted(fromPunycode(text));
const encode = (text) => converted(toPunycode(text));

/** Of an email address, only the domain is converted. */
function mapLabels(name, convert) {
  const start = name.indexOf("@") + 1;
  return name.slice(0, start) + name.slice(start).split(/[.。．｡]/).map(convert).join(".");
}

const labelToAscii = (label) => (/\P{ASCII}/u.test(label) ? `xn--${encode(label)}` : label);
const labelToUnicode = (label) => (label.startsWith("xn--") ? decode(label.slice(4).toLowerCase()) : label);

module.exports = {
  decode,
  encode,
  toASCII: (name) => mapLabels(name, labelToAscii),
  toUnicode: (name) => mapLabels(name, labelToUnicode),
  ucs2: {
    decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
    encode: (codePoints) => String.fromCodePoint(...codePoints),
  },
  version: "2.1.0",
};
