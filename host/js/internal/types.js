"use strict";

// `util.types`. The tests read internal slots, so no prototype or `Symbol.toStringTag` misleads them.

const { brand } = require("native/inspect");

const TYPED_ARRAYS = [
  "Uint8Array", "Uint8ClampedArray", "Uint16Array", "Uint32Array", "Int8Array", "Int16Array", "Int32Array",
  "Float16Array", "Float32Array", "Float64Array", "BigInt64Array", "BigUint64Array",
];

// The brands that pass each test. The engine has no external values, and the host no web keys.
const BRANDS = {
  isAnyArrayBuffer: ["ArrayBuffer", "SharedArrayBuffer"],
  isArgumentsObject: ["Arguments"],
  isArrayBuffer: ["ArrayBuffer"],
  isArrayBufferView: [...TYPED_ARRAYS, "DataView"],
  isAsyncFunction: ["AsyncFunction", "AsyncGeneratorFunction"],
  isBigIntObject: ["BigInt"],
  isBooleanObject: ["Boolean"],
  isBoxedPrimitive: ["BigInt", "Boolean", "Number", "String", "Symbol"],
  isCryptoKey: [],
  isDataView: ["DataView"],
  isDate: ["Date"],
  isExternal: [],
  isGeneratorFunction: ["GeneratorFunction", "AsyncGeneratorFunction"],
  isGeneratorObject: ["Generator", "AsyncGenerator"],
  isMap: ["Map"],
  isMapIterator: ["Map Iterator"],
  isModuleNamespaceObject: ["Module"],
  isNativeError: ["Error"],
  isNumberObject: ["Number"],
  isPromise: ["Promise"],
  isProxy: ["Proxy"],
  isRegExp: ["RegExp"],
  isSet: ["Set"],
  isSetIterator: ["Set Iterator"],
  isSharedArrayBuffer: ["SharedArrayBuffer"],
  isStringObject: ["String"],
  isSymbolObject: ["Symbol"],
  isTypedArray: TYPED_ARRAYS,
  isWeakMap: ["WeakMap"],
  isWeakSet: ["WeakSet"],
  ...Object.fromEntries(TYPED_ARRAYS.map((name) => [`is${name}`, [name]])),
};

for (const [name, brands] of Object.entries(BRANDS)) {
  const test = (value) => brands.includes(brand(value));
  exports[name] = Object.defineProperty(test, "name", { value: name });
}

exports.isKeyObject = function isKeyObject(value) {
  return value?.[Symbol.toStringTag] === "KeyObject" && require("internal/crypto/keys").isKeyObject(value);
};
