// Structured cloning, for the library's own classes too. To the engine their instances are plain objects.
"use strict";

const native = require("native/util");

/** Each class that is not cloned as a plain object, with the function that copies one. Subclasses come first. */
const copiers = [];
const uncloneable = new WeakSet();
const untransferable = new WeakSet();
/** Until there is any such object, the engine need not ask about each. */
let hasSpecialObjects = false;

function refuse() {
  require("internal/dom_exception").throwException("The object could not be cloned", "DataCloneError");
}

/** With no `copy`, the class cannot be cloned. */
function defineCopier(Class, copy = refuse) {
  copiers.unshift({ Class, copy });
  hasSpecialObjects = true;
}

const marker = (marked) => (value) => {
  if (Object(value) === value) marked.add(value);
  hasSpecialObjects = true;
};

/** Gives `undefined` for an object that the engine is to copy. */
function copySpecial(object) {
  if (uncloneable.has(object)) refuse();
  if (Object.getPrototypeOf(object) === Object.prototype) return undefined;
  return copiers.find(({ Class }) => object instanceof Class)?.copy(object);
}

function clone(value, transfer) {
  if (transfer.some((item) => untransferable.has(item))) refuse();
  return native.clone(value, transfer, hasSpecialObjects ? copySpecial : undefined);
}

module.exports = {
  clone,
  defineCopier,
  isMarkedAsUntransferable: (value) => untransferable.has(value),
  markAsUncloneable: marker(uncloneable),
  markAsUntransferable: marker(untransferable),
};
