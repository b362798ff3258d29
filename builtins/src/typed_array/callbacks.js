// The methods of %TypedArray%.prototype that call back for each element.
//
// Unlike an array's, they never convert `this` and know no holes: an element that a callback has cut off from the
// buffer is visited as undefined.

// 23.2.3.8 %TypedArray%.prototype.every
export function every(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  for (let i = 0; i < length; i++) {
    const value = this[i];
    const result = $call(callback, thisArg, value, i, this);
    if (!result) return false;
  }
  return true;
}

// 23.2.3.28 %TypedArray%.prototype.some
export function some(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  for (let i = 0; i < length; i++) {
    const value = this[i];
    const result = $call(callback, thisArg, value, i, this);
    if (result) return true;
  }
  return false;
}

// 23.2.3.11 to 23.2.3.14: find, findIndex, findLast and findLastIndex, with FindViaPredicate (23.1.3.12.1)
export function findViaPredicate(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  for (let i = $fromEnd ? length - 1 : 0; $fromEnd ? i >= 0 : i < length; $fromEnd ? i-- : i++) {
    const value = this[i];
    const result = $call(callback, thisArg, value, i, this);
    if (result) return $givesIndex ? i : value;
  }
  if ($givesIndex) return -1;
}

// 23.2.3.15 %TypedArray%.prototype.forEach
export function forEach(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  for (let i = 0; i < length; i++) {
    const value = this[i];
    $call(callback, thisArg, value, i, this);
  }
}

// 23.2.3.22 %TypedArray%.prototype.map
export function map(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  const mapped = $typedSpeciesCreate(this, length);
  for (let i = 0; i < length; i++) {
    const value = this[i];
    const result = $call(callback, thisArg, value, i, this);
    mapped[i] = result;
  }
  return mapped;
}

// 23.2.3.10 %TypedArray%.prototype.filter
export function filter(callback, thisArg) {
  const length = $visitTypedArray(this, callback);
  const kept = [];
  for (let i = 0; i < length; i++) {
    const value = this[i];
    const result = $call(callback, thisArg, value, i, this);
    // An assignment would find a setter on Array.prototype.
    if (result) $define(kept, kept.length, value);
  }
  const filtered = $typedSpeciesCreate(this, kept.length);
  for (let i = 0; i < kept.length; i++) filtered[i] = kept[i];
  return filtered;
}

// 23.2.3.23 %TypedArray%.prototype.reduce and 23.2.3.24 reduceRight
export function reduce(callback, total) {
  const length = $visitTypedArray(this, callback);
  const step = $fromEnd ? -1 : 1;
  let i = $fromEnd ? length - 1 : 0;
  if (arguments.length < 2) {
    if (length === 0) $typeError("Reduce of empty array with no initial value");
    total = this[i];
    i += step;
  }
  for (; i >= 0 && i < length; i += step) total = callback(total, this[i], i, this);
  return total;
}
