// Structured cloning, for the library's own classes too. To the engine their instances are plain objects.
"use strict";

const native = require("native/util");

/** For each class that is not cloned as a plain object, how to know an instance and copy it. Subclasses come first. */
const copiers = [];
const uncloneable = new WeakSet();
const untransferable = new WeakSet();

function refuse() {
  require("internal/dom_exception").throwException("The object could not be cloned", "DataCloneError");
}

/** `isInstance` tests a private field, since any object can inherit. With no `copy`, the class cannot be cloned. */
function defineCopier(isInstance, copy = refuse) {
  copiers.unshift({ isInstance, copy });
}

const marker = (marked) => (value) => {
  if (Object(value) === value) marked.add(value);
};

/** Gives `undefined` for an object that the engine is to copy. */
function copySpecial(object) {
  if (uncloneable.has(object)) refuse();
  if (Object.getPrototypeOf(object) === Object.prototype) return undefined;
  return copiers.find(({ isInstance }) => isInstance(object))?.copy(object);
}

function clone(value, transfer) {
  if (transfer.some((item) => untransferable.has(item))) refuse();
  return native.clone(value, transfer, copySpecial);
}

module.exports = {
  clone,
  defineCopier,
  isMarkedAsUntransferable: (value) => untransferable.has(value),
  markAsUncloneable: marker(uncloneable),
  markAsUntransferable: marker(untransferable),
};
