// The two ends of a `ReadableStream`: the controllers that its source gets, and its readers.
"use strict";

const { validateInteger } = require("internal/validators");
const { INTERNAL, defineInterface, requireInternal } = require("internal/web");
const ByteControl = require("internal/web_streams/byte_control");
const ReadableControl = require("internal/web_streams/readable_control");
const { controlFor, controls, invalidState, outOfBounds } = require("internal/web_streams/shared");

class Controller {
  constructor(key, control) {
    requireInternal(key);
    controls.set(this, control);
  }

  get desiredSize() {
    return controls.get(this).desiredSize;
  }

  close() {
    controls.get(this).requestClose();
  }

  enqueue(chunk = undefined) {
    controls.get(this).enqueue(chunk);
  }

  error(error = undefined) {
    controls.get(this).fail(error);
  }
}

class ReadableStreamDefaultController extends Controller {}

class ReadableByteStreamController extends Controller {
  get byobRequest() {
    const control = controls.get(this);
    const { offer } = control;
    return offer && (offer.request ??= new ReadableStreamBYOBRequest(INTERNAL, control, offer));
  }
}

class ReadableStreamBYOBRequest {
  #control;
  #offer;

  constructor(key, control, offer) {
    requireInternal(key);
    this.#control = control;
    this.#offer = offer;
  }

  get view() {
    return this.#offer.view;
  }

  #check(count) {
    if (this.view === null) throw invalidState("This BYOB request has been invalidated");
    if (count > this.view.length) throw outOfBounds("bytesWritten", count);
  }

  respond(count) {
    validateInteger(count, "bytesWritten", 0);
    this.#check(count);
    this.#control.respond(this.view.subarray(0, count));
  }

  respondWithNewView(view) {
    this.#check(view.byteLength);
    this.#control.respond(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  }
}

/** Calls `action` with the control that `reader` has locked. */
function withControl(reader, action) {
  const control = controls.get(reader);
  return control ? action(control) : Promise.reject(invalidState("The reader is not attached to a stream"));
}

class Reader {
  #lock;

  constructor(control) {
    this.#lock = control.acquire();
    controls.set(this, control);
  }

  get closed() {
    return this.#lock.promise;
  }

  cancel(reason = undefined) {
    return withControl(this, (control) => control.cancel(reason));
  }

  releaseLock() {
    controls.get(this)?.release();
    controls.delete(this);
  }
}

class ReadableStreamDefaultReader extends Reader {
  constructor(stream) {
    super(controlFor(stream, ReadableControl, "stream", "ReadableStream"));
  }

  read() {
    return withControl(this, (control) => control.read());
  }
}

class ReadableStreamBYOBReader extends Reader {
  constructor(stream) {
    super(controlFor(stream, ByteControl, "stream", "a ReadableStream of bytes"));
  }

  read(view, options = undefined) {
    const readInto = (control) => {
      const { min = 1 } = options ?? {};
      validateInteger(min, "options.min", 1, (view?.length ?? view?.byteLength) || 1);
      return control.readInto(view, min);
    };
    return Promise.try(withControl, this, readInto);
  }
}

module.exports = {
  ReadableByteStreamController,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
};
for (const Class of Object.values(module.exports)) defineInterface(Class);
