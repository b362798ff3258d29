// The methods of `Buffer` that read and write numbers.
"use strict";

const errors = () => require("internal/errors");
const validators = () => require("internal/validators");

/** Floats and big integers pass through here. */
const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return errors().codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

function refuse(value, name, least, most) {
  validators().validateNumber(value, name);
  if (Math.floor(value) !== value) throw errors().outOfRange(name, "an integer", value);
  throw most < 0 ? outOfBounds() : errors().outOfRange(name, `>= ${least} and <= ${most}`, value);
}

function checkOffset(bytes, offset, size) {
  if (typeof offset !== "number" || bytes[offset] === undefined || offset + size > bytes.length) {
    refuse(offset, "offset", 0, bytes.length - size);
  }
}

function checkSize(size) {
  if (!Number.isInteger(size) || size < 1 || size > 6) refuse(size, "byteLength", 1, 6);
}

function valueOutOfRange(value, size, isSigned) {
  const bits = size * 8 - (isSigned ? 1 : 0);
  if (size <= 4)
    return errors().outOfRange("value", `>= ${isSigned ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`, value);
  const n = typeof value === "bigint" ? "n" : "";
  const limit = `2${n} ** ${bits}${n}`;
  return errors().outOfRange("value", `>= ${isSigned ? `-(${limit})` : `0${n}`} and < ${limit}`, value);
}

/** How many values fit in each number of bytes. */
const SPANS = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48];

function readInteger(bytes, offset, size, isSigned, isLittle) {
  checkOffset(bytes, offset, size);
  let value = 0;
  for (let i = 0; i < size; i++) value = value * 256 + bytes[isLittle ? offset + size - 1 - i : offset + i];
  return isSigned && value >= SPANS[size] / 2 ? value - SPANS[size] : value;
}

function writeInteger(bytes, value, offset, size, isSigned, isLittle) {
  value = +value;
  const least = isSigned ? -SPANS[size] / 2 : 0;
  if (value < least || value > least + SPANS[size] - 1) throw valueOutOfRange(value, size, isSigned);
  checkOffset(bytes, offset, size);
  let rest = Math.trunc(value);
  for (let i = 0; i < size; i++) {
    bytes[isLittle ? offset + i : offset + size - 1 - i] = rest;
    rest = Math.floor(rest / 256);
  }
  return offset + size;
}

function load(bytes, offset, size) {
  checkOffset(bytes, offset, size);
  for (let i = 0; i < size; i++) scratchBytes[i] = bytes[offset + i];
  return scratch;
}

function store(bytes, offset, size) {
  checkOffset(bytes, offset, size);
  for (let i = 0; i < size; i++) bytes[offset + i] = scratchBytes[i];
  return offset + size;
}

function integerOfAnySize(isSigned, isLittle) {
  return {
    read(offset, size) {
      validators().validateNumber(offset, "offset");
      checkSize(size);
      return readInteger(this, offset, size, isSigned, isLittle);
    },
    write(value, offset, size) {
      checkSize(size);
      return writeInteger(this, value, offset, size, isSigned, isLittle);
    },
  };
}

function integer(size, isSigned, isLittle) {
  return {
    read(offset = 0) {
      return readInteger(this, offset, size, isSigned, isLittle);
    },
    write(value, offset = 0) {
      return writeInteger(this, value, offset, size, isSigned, isLittle);
    },
  };
}

function bigInteger(isSigned, isLittle) {
  const least = isSigned ? -(2n ** 63n) : 0n;
  return {
    read(offset = 0) {
      load(this, offset, 8);
      return isSigned ? scratch.getBigInt64(0, isLittle) : scratch.getBigUint64(0, isLittle);
    },
    write(value, offset = 0) {
      if (value < least || value - least >= 2n ** 64n) throw valueOutOfRange(value, 8, isSigned);
      scratch.setBigUint64(0, value, isLittle);
      return store(this, offset, 8);
    },
  };
}

function float(size, isLittle) {
  return {
    read(offset = 0) {
      load(this, offset, size);
      return size === 4 ? scratch.getFloat32(0, isLittle) : scratch.getFloat64(0, isLittle);
    },
    write(value, offset = 0) {
      if (size === 4) scratch.setFloat32(0, value, isLittle);
      else scratch.setFloat64(0, value, isLittle);
      return store(this, offset, size);
    },
  };
}

function defineNumberMethods(prototype) {
  const define = (type, { read, write }) => {
    prototype[`read${type}`] = read;
    prototype[`write${type}`] = write;
    if (type.includes("UInt")) define(type.replace("UInt", "Uint"), { read, write });
  };
  for (const type of ["UInt", "Int"]) {
    const isSigned = type === "Int";
    define(`${type}8`, integer(1, isSigned, true));
    for (const order of ["LE", "BE"]) {
      const isLittle = order === "LE";
      define(`${type}${order}`, integerOfAnySize(isSigned, isLittle));
      define(`${type}16${order}`, integer(2, isSigned, isLittle));
      define(`${type}32${order}`, integer(4, isSigned, isLittle));
      define(`Big${type}64${order}`, bigInteger(isSigned, isLittle));
    }
  }
  for (const order of ["LE", "BE"]) {
    define(`Float${order}`, float(4, order === "LE"));
    define(`Double${order}`, float(8, order === "LE"));
  }
}

module.exports = { defineNumberMethods, outOfBounds };
