// Tests of arguments. Each takes the value and its name, and throws Node's error.
"use strict";

const errors = () => require("internal/errors");

function validateString(value, name) {
  if (typeof value !== "string") throw errors().invalidArgType(name, "string", value);
}

function validateNumber(value, name) {
  if (typeof value !== "number") throw errors().invalidArgType(name, "number", value);
}

function validateBoolean(value, name) {
  if (typeof value !== "boolean") throw errors().invalidArgType(name, "boolean", value);
}

function validateFunction(value, name) {
  if (typeof value !== "function") throw errors().invalidArgType(name, "function", value);
}

function validateArray(value, name) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, "Array", value);
}

function validateObject(value, name) {
  if (value === null || typeof value !== "object" || Array.isArray(value)) {
    throw errors().invalidArgType(name, "object", value);
  }
}

function validateInteger(value, name, least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) {
  validateNumber(value, name);
  if (!Number.isInteger(value)) throw errors().outOfRange(name, "an integer", value);
  if (value < least || value > most) throw errors().outOfRange(name, `>= ${least} && <= ${most}`, value);
}

/** A missing signal is valid. */
function validateAbortSignal(value, name) {
  if (value !== undefined && (value === null || typeof value !== "object" || !("aborted" in value))) {
    throw errors().invalidArgType(name, "AbortSignal", value);
  }
}

module.exports = {
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
};
