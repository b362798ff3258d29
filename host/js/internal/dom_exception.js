// `DOMException` (Web IDL).
"use strict";

const { defineCopier } = require("internal/clone");
const { defineInterface } = require("internal/web");

/** The constant for each legacy code from 1 on, and the name that has that code. */
const LEGACY_CODES = [
  ["INDEX_SIZE_ERR", "IndexSizeError"],
  ["DOMSTRING_SIZE_ERR"],
  ["HIERARCHY_REQUEST_ERR", "HierarchyRequestError"],
  ["WRONG_DOCUMENT_ERR", "WrongDocumentError"],
  ["INVALID_CHARACTER_ERR", "InvalidCharacterError"],
  ["NO_DATA_ALLOWED_ERR"],
  ["NO_MODIFICATION_ALLOWED_ERR", "NoModificationAllowedError"],
  ["NOT_FOUND_ERR", "NotFoundError"],
  ["NOT_SUPPORTED_ERR", "NotSupportedError"],
  ["INUSE_ATTRIBUTE_ERR", "InUseAttributeError"],
  ["INVALID_STATE_ERR", "InvalidStateError"],
  ["SYNTAX_ERR", "SyntaxError"],
  ["INVALID_MODIFICATION_ERR", "InvalidModificationError"],
  ["NAMESPACE_ERR", "NamespaceError"],
  ["INVALID_ACCESS_ERR", "InvalidAccessError"],
  ["VALIDATION_ERR"],
  ["TYPE_MISMATCH_ERR", "TypeMismatchError"],
  ["SECURITY_ERR", "SecurityError"],
  ["NETWORK_ERR", "NetworkError"],
  ["ABORT_ERR", "AbortError"],
  ["URL_MISMATCH_ERR", "URLMismatchError"],
  ["QUOTA_EXCEEDED_ERR", "QuotaExceededError"],
  ["TIMEOUT_ERR", "TimeoutError"],
  ["INVALID_NODE_TYPE_ERR", "InvalidNodeTypeError"],
  ["DATA_CLONE_ERR", "DataCloneError"],
];

class DOMException extends Error {
  #name;
  #message;

  constructor(message = "", options = "Error") {
    const hasOptions = typeof options === "object" && options !== null;
    super(undefined, hasOptions ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${hasOptions ? (options.name ?? "Error") : options}`;
    // The stack's first line needs the name and the message.
    Error.captureStackTrace(this, new.target);
  }

  static {
    const copy = ({ message, name, stack }) => Object.assign(new DOMException(message, name), { stack });
    defineCopier((object) => #name in object, copy);
  }

  get name() {
    return #name in this ? this.#name : "Error";
  }

  get message() {
    return #message in this ? this.#message : "";
  }

  get code() {
    return LEGACY_CODES.findIndex(([, name]) => name === this.name) + 1;
  }
}

defineInterface(DOMException);
for (const [index, [constant]] of LEGACY_CODES.entries()) {
  for (const holder of [DOMException, DOMException.prototype]) {
    Object.defineProperty(holder, constant, { value: index + 1, enumerable: true });
  }
}

function throwException(message, name) {
  throw new DOMException(message, name);
}

module.exports = { DOMException, throwException };
