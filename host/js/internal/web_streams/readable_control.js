// The state of a `ReadableStream`: its queue, the reads that wait, and when its source is pulled.
"use strict";

const Queue = require("internal/queue");
const { Notice, SizedQueue, hookOf, ignore, invalidState } = require("internal/web_streams/shared");

class ReadableControl {
  state = "readable";
  error;
  isDisturbed = false;
  isCloseRequested = false;
  closed = new Notice();
  /** The reader's own notice of the end, while the stream is locked. */
  lock = null;
  queue = new SizedQueue();
  /** The resolvers of the reads that wait. The queue is empty while there are any. */
  reads = new Queue();
  #strategy;
  #pull;
  #cancel;
  #controller;
  /** Whether `start` or `pull` is under way. */
  #isBusy = true;
  #pullsAgain = false;

  start(source, strategy, controller) {
    this.#strategy = strategy;
    this.#controller = controller;
    this.#cancel = hookOf(source, "cancel");
    this.#pull = hookOf(source, "pull");
    this.#pullsAgain = true;
    this.#finishWith(Promise.resolve(hookOf(source, "start")(controller)));
  }

  get desiredSize() {
    if (this.state === "readable") return this.#strategy.highWaterMark - this.queue.total;
    return this.state === "closed" ? 0 : null;
  }

  get isOpen() {
    return this.state === "readable" && !this.isCloseRequested;
  }

  get wantsChunks() {
    return this.isOpen && (this.reads.length > 0 || this.desiredSize > 0);
  }

  pullIfWanted() {
    if (!this.wantsChunks) return;
    if (this.#isBusy) {
      this.#pullsAgain = true;
      return;
    }
    this.#isBusy = true;
    this.#finishWith(Promise.try(this.#pull, this.#controller));
  }

  #finishWith(work) {
    const goOn = () => {
      this.#isBusy = false;
      if (!this.#pullsAgain) return;
      this.#pullsAgain = false;
      this.pullIfWanted();
    };
    work.then(goOn, (error) => this.fail(error));
  }

  checkOpen() {
    if (!this.isOpen) throw invalidState("Controller is already closed");
  }

  enqueue(chunk) {
    this.checkOpen();
    if (this.reads.length > 0) {
      this.reads.shift().resolve({ done: false, value: chunk });
    } else {
      try {
        this.queue.push(chunk, (0, this.#strategy.size)(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfWanted();
  }

  requestClose() {
    this.checkOpen();
    this.isCloseRequested = true;
    if (this.queue.length === 0) this.close();
  }

  close() {
    this.state = "closed";
    this.closed.resolve();
    this.lock?.resolve();
    this.endReads();
  }

  endReads() {
    for (const read of this.reads.takeAll()) read.resolve({ done: true, value: undefined });
  }

  fail(error) {
    if (this.state !== "readable") return;
    this.state = "errored";
    this.error = error;
    this.queue = new SizedQueue();
    this.closed.reject(error);
    this.lock?.reject(error);
    for (const read of this.reads.takeAll()) read.reject(error);
  }

  read() {
    this.isDisturbed = true;
    if (this.state === "errored") return Promise.reject(this.error);
    if (this.state === "closed") return Promise.resolve({ done: true, value: undefined });
    const read = Promise.withResolvers();
    if (this.queue.length > 0) read.resolve({ done: false, value: this.queue.shift() });
    else this.reads.push(read);
    this.afterRead();
    return read.promise;
  }

  afterRead() {
    if (this.state === "readable" && this.isCloseRequested && this.queue.length === 0) this.close();
    else this.pullIfWanted();
  }

  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === "errored") return Promise.reject(this.error);
    if (this.state === "closed") return Promise.resolve();
    this.queue = new SizedQueue();
    this.close();
    return Promise.try(this.#cancel, reason).then(ignore);
  }

  acquire() {
    if (this.lock !== null) throw invalidState("ReadableStream is locked");
    this.lock = new Notice();
    if (this.state === "closed") this.lock.resolve();
    else if (this.state === "errored") this.lock.reject(this.error);
    return this.lock;
  }

  release() {
    const error = invalidState("Reader released");
    this.lock.reject(error);
    this.lock = null;
    for (const read of this.reads.takeAll()) read.reject(error);
  }
}

module.exports = ReadableControl;
