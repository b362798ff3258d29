// Reads the arguments that say which bytes a read or a write is of, and where in the file.
"use strict";

const { handleOf } = require("internal/fs/descriptors");
const { validateInteger } = require("internal/validators");

function positionOf(position) {
  if (position === undefined || position === null || Number(position) === -1) return null;
  validateInteger(typeof position === "bigint" ? Number(position) : position, "position", -1);
  return position;
}

/** `range` is an offset, a length and a position, each optional, or one object with those. */
function transfer(operation, fd, view, range) {
  const handle = handleOf(fd);
  if (!ArrayBuffer.isView(view)) {
    throw require("internal/errors").invalidArgType("buffer", ["Buffer", "TypedArray", "DataView"], view);
  }
  const isObject = typeof range[0] === "object" && range[0] !== null;
  let [offset, length, position] = isObject ? [range[0].offset, range[0].length, range[0].position] : range;
  validateInteger((offset ??= 0), "offset", 0, view.byteLength);
  validateInteger((length ??= view.byteLength - offset), "length", 0, view.byteLength - offset);
  return operation(handle, view, offset, length, positionOf(position));
}

module.exports = { transfer };
