"use strict";

const EventEmitter = require("events");

/** An emitter whose listeners run in the async context that it was made in. */
class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(options = undefined) {
    const settings = typeof options === "string" ? { name: options } : options;
    super(settings);
    if (new.target === EventEmitterAsyncResource) {
      require("internal/validators").validateString(settings?.name, "options.name");
    }
    const { AsyncResource } = require("async_hooks");
    this.#resource = new AsyncResource(settings?.name ?? new.target.name, settings);
    this.#resource.eventEmitter = this;
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = EventEmitterAsyncResource;
