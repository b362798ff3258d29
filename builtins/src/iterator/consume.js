// The helpers that run an iterator for a result (27.1.4). Leaving a for-of early closes the iterator.

// 27.1.4.3 Iterator.prototype.every
export function every(predicate) {
  if (!$isObject(this) || !$isCallable(predicate)) $refuseCallback(this, predicate);
  let index = 0;
  for (const value of $direct(this, this.next)) {
    if (!predicate(value, index++)) return false;
  }
  return true;
}

// 27.1.4.10 Iterator.prototype.some
export function some(predicate) {
  if (!$isObject(this) || !$isCallable(predicate)) $refuseCallback(this, predicate);
  let index = 0;
  for (const value of $direct(this, this.next)) {
    if (predicate(value, index++)) return true;
  }
  return false;
}

// 27.1.4.5 Iterator.prototype.find
export function find(predicate) {
  if (!$isObject(this) || !$isCallable(predicate)) $refuseCallback(this, predicate);
  let index = 0;
  for (const value of $direct(this, this.next)) {
    if (predicate(value, index++)) return value;
  }
}

// 27.1.4.7 Iterator.prototype.forEach
export function forEach(procedure) {
  if (!$isObject(this) || !$isCallable(procedure)) $refuseCallback(this, procedure);
  let index = 0;
  for (const value of $direct(this, this.next)) procedure(value, index++);
}

// 27.1.4.9 Iterator.prototype.reduce
export function reduce(reducer, ...initial) {
  if (!$isObject(this) || !$isCallable(reducer)) $refuseCallback(this, reducer);
  const next = this.next;
  let index = 0;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    const first = $call(next, this);
    if (!$isObject(first)) $notObject(first);
    if (first.done) $typeError("Reduce of an empty iterator with no initial value");
    total = first.value;
    index = 1;
  }
  for (const value of $direct(this, next)) total = reducer(total, value, index++);
  return total;
}

// 27.1.4.12 Iterator.prototype.toArray
export function toArray() {
  if (!$isObject(this)) $notObject(this);
  const items = [];
  let index = 0;
  for (const value of $direct(this, this.next)) $define(items, index++, value);
  return items;
}

// ArrayAccumulation (13.2.4.1) of a spread, for an array that a literal is building. Bytecode calls it as a helper.
export function appendAll(array, iterable) {
  for (const value of iterable) $define(array, array.length, value);
}
