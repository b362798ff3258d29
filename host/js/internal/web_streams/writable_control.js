// The state of a `WritableStream`. Its sink does one thing at a time, and a failure waits for that to end.
"use strict";

const { AbortController } = require("internal/abort");
const { Notice, SizedQueue, hookOf, invalidState } = require("internal/web_streams/shared");

class WritableControl {
  /** It is "erroring" between a failure and the end of what the sink is doing. */
  state = "writable";
  error;
  closed = new Notice();
  /** The writer's notices, `{ ready, closed }`, while the stream is locked. */
  lock = null;
  aborter = new AbortController();
  /** Each is the resolvers of a write, with its `chunk`. The one that the sink has is still the first. */
  #writes = new SizedQueue();
  #closeRequest = null;
  #abortRequest = null;
  #isBusy = true;
  #strategy;
  #hooks;
  #controller;

  start(sink, strategy, controller) {
    this.#strategy = strategy;
    this.#controller = controller;
    this.#hooks = { abort: hookOf(sink, "abort"), close: hookOf(sink, "close"), write: hookOf(sink, "write") };
    Promise.resolve(hookOf(sink, "start")(controller)).then(
      () => this.#goOn(),
      (error) => this.#goOn({ error }),
    );
  }

  get desiredSize() {
    if (this.state === "writable") return this.#strategy.highWaterMark - this.#writes.total;
    return this.state === "closed" ? 0 : null;
  }

  get isClosing() {
    return this.#closeRequest !== null;
  }

  write(chunk) {
    let size;
    try {
      size = (0, this.#strategy.size)(chunk);
    } catch (error) {
      this.fail(error);
    }
    if (this.isClosing && this.state !== "errored") return Promise.reject(invalidState("WritableStream is closed"));
    if (this.state !== "writable") return Promise.reject(this.error);
    const write = { ...Promise.withResolvers(), chunk };
    try {
      this.#writes.push(write, size);
    } catch (error) {
      this.fail(error);
      return Promise.reject(error);
    }
    this.#updateReady();
    this.#advance();
    return write.promise;
  }

  close() {
    if (this.isClosing || this.state === "errored") return Promise.reject(invalidState("WritableStream is closed"));
    this.#closeRequest = Promise.withResolvers();
    this.#updateReady();
    this.#advance();
    return this.#closeRequest.promise;
  }

  abort(reason) {
    const isOver = () => this.state === "closed" || this.state === "errored";
    if (!isOver()) this.aborter.abort(reason);
    if (isOver()) return Promise.resolve();
    this.#abortRequest ??= { ...Promise.withResolvers(), isCause: this.state === "writable" };
    this.fail(reason);
    return this.#abortRequest.promise;
  }

  fail(error) {
    if (this.state !== "writable") return;
    this.state = "erroring";
    this.error = error;
    this.lock?.ready.reject(error);
    this.#advance();
  }

  #updateReady() {
    if (this.lock === null || this.state !== "writable") return;
    if (this.isClosing || this.desiredSize > 0) this.lock.ready.resolve();
    else if (!this.lock.ready.isPending) this.lock.ready = new Notice();
  }

  /** Follows each piece of the sink's work. `failure` is `{ error }`, if there was one. */
  #goOn(failure) {
    if (failure !== undefined) this.fail(failure.error);
    this.#isBusy = false;
    this.#advance();
  }

  #advance() {
    if (this.#isBusy) return;
    if (this.state === "erroring") this.#finishErroring();
    else if (this.state !== "writable") return;
    else if (this.#writes.length > 0) this.#writeFirst();
    else if (this.isClosing) this.#closeSink();
  }

  #writeFirst() {
    this.#isBusy = true;
    Promise.try(this.#hooks.write, this.#writes.peek().chunk, this.#controller).then(
      () => {
        this.#writes.shift().resolve();
        this.#updateReady();
        this.#goOn();
      },
      (error) => {
        this.#writes.shift().reject(error);
        this.#goOn({ error });
      },
    );
  }

  #closeSink() {
    this.#isBusy = true;
    Promise.try(this.#hooks.close).then(
      () => {
        this.state = "closed";
        for (const each of [this.#closeRequest, this.#abortRequest, this.lock?.closed, this.closed]) each?.resolve();
      },
      (error) => {
        this.#closeRequest.reject(error);
        this.#abortRequest?.reject(error);
        this.#abortRequest = null;
        this.#goOn({ error });
      },
    );
  }

  #finishErroring() {
    this.state = "errored";
    while (this.#writes.length > 0) this.#writes.shift().reject(this.error);
    const tell = () => {
      for (const each of [this.#closeRequest, this.lock?.closed, this.closed]) each?.reject(this.error);
    };
    const request = this.#abortRequest;
    if (request?.isCause) {
      Promise.try(this.#hooks.abort, this.error)
        .then(() => request.resolve(), request.reject)
        .then(tell);
    } else {
      request?.reject(this.error);
      tell();
    }
  }

  acquire() {
    if (this.lock !== null) throw invalidState("WritableStream is locked");
    const lock = { ready: new Notice(), closed: new Notice() };
    this.lock = lock;
    this.#updateReady();
    if (this.state === "closed") for (const notice of Object.values(lock)) notice.resolve();
    else if (this.state !== "writable") lock.ready.reject(this.error);
    if (this.state === "errored") lock.closed.reject(this.error);
    return lock;
  }

  release() {
    const error = invalidState("Writer has been released");
    for (const notice of Object.values(this.lock)) notice.reject(error);
    this.lock = null;
  }
}

module.exports = WritableControl;
