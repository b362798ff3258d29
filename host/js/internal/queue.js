"use strict";

/** First in, first out, in constant time. It is a ring whose size is a power of two. */
class Queue {
  #items = [undefined, undefined, undefined, undefined];
  #head = 0;
  length = 0;

  /** The first item. */
  peek() {
    return this.#items[this.#head];
  }

  push(item) {
    if (this.length === this.#items.length) this.#grow();
    this.#items[(this.#head + this.length++) & (this.#items.length - 1)] = item;
  }

  unshift(item) {
    if (this.length === this.#items.length) this.#grow();
    this.#head = (this.#head - 1) & (this.#items.length - 1);
    this.#items[this.#head] = item;
    this.length++;
  }

  shift() {
    if (this.length === 0) return undefined;
    const item = this.#items[this.#head];
    this.#items[this.#head] = undefined;
    this.#head = (this.#head + 1) & (this.#items.length - 1);
    this.length--;
    return item;
  }

  /** Empties it, into an array. */
  takeAll() {
    const items = [];
    while (this.length > 0) items.push(this.shift());
    return items;
  }

  toArray() {
    const items = [];
    for (let i = 0; i < this.length; i++) items.push(this.#items[(this.#head + i) & (this.#items.length - 1)]);
    return items;
  }

  #grow() {
    const items = this.toArray();
    for (let i = 0; i < this.length; i++) items.push(undefined);
    this.#items = items;
    this.#head = 0;
  }
}

module.exports = Queue;
