// `Readable.prototype.pipe` and `unpipe`. The source pauses while any of its destinations is full.
"use strict";

const { nextTick } = require("native/scheduling");
const { fail } = require("internal/streams/lifecycle");

/** One source's way to one destination. */
class Pipe {
  #source;
  #destination;
  #listeners;
  #isOpen = true;
  #hasBeenFull = false;

  constructor(source, destination, endsDestination) {
    this.#source = source;
    this.#destination = destination;
    const detach = () => source.unpipe(destination);
    this.#listeners = {
      data: (chunk) => {
        if (destination.write(chunk) === false) this.holdBack();
      },
      end: endsDestination ? () => destination.end() : detach,
      drain: () => this.#drained(),
      error: (error) => this.#failed(error),
      unpipe: (stream, removal) => this.#unpiped(stream, removal),
      detach,
    };
  }

  open() {
    const { data, end, error, unpipe, detach } = this.#listeners;
    const destination = this.#destination;
    if (this.#source._readableState.endEmitted) nextTick(end);
    else this.#source.once("end", end);
    destination.on("unpipe", unpipe);
    this.#source.on("data", data);
    // The pipe must be undone before the program hears of the error.
    if (destination.prependListener) destination.prependListener("error", error);
    else destination.on("error", error);
    destination.once("close", detach);
    destination.once("finish", detach);
  }

  holdBack() {
    if (!this.#isOpen) return;
    const state = this.#source._readableState;
    (state.awaitDrainWriters ??= new Set()).add(this.#destination);
    this.#source.pause();
    if (!this.#hasBeenFull) this.#destination.on("drain", this.#listeners.drain);
    this.#hasBeenFull = true;
  }

  #drained() {
    const full = this.#source._readableState.awaitDrainWriters;
    full.delete(this.#destination);
    if (full.size === 0 && this.#source.listenerCount("data") > 0) this.#source.resume();
  }

  #failed(error) {
    const destination = this.#destination;
    this.#source.unpipe(destination);
    destination.removeListener("error", this.#listeners.error);
    if (destination.listenerCount("error") > 0) return;
    const state = destination._writableState ?? destination._readableState;
    if (state && !state.errorEmitted) fail(destination, error);
    else destination.emit("error", error);
  }

  /** A source may have several pipes to one destination, and each removal closes one. */
  #unpiped(source, removal) {
    if (source !== this.#source || removal?.hasUnpiped !== false) return;
    removal.hasUnpiped = true;
    this.#isOpen = false;
    const { data, end, drain, error, unpipe, detach } = this.#listeners;
    source.removeListener("data", data);
    source.removeListener("end", end);
    for (const [type, listener] of Object.entries({ close: detach, finish: detach, drain, error, unpipe })) {
      this.#destination.removeListener(type, listener);
    }
    if (source._readableState.awaitDrainWriters?.has(this.#destination)) this.#drained();
  }
}

function pipe(source, destination, options) {
  const state = source._readableState;
  const connection = new Pipe(source, destination, options?.end !== false && !destination._isStdio);
  state.pipes.push(destination);
  connection.open();
  destination.emit("pipe", source);
  if (destination.writableNeedDrain === true) connection.holdBack();
  else if (!state.flowing) source.resume();
  return destination;
}

/** With no destination, it removes all. */
function unpipe(source, destination) {
  const { pipes } = source._readableState;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (index < 0 || pipes.length === 0) return source;
  const removed = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit("unpipe", source, { hasUnpiped: false });
  return source;
}

module.exports = { pipe, unpipe };
