// The methods of Array.prototype that call back for each element.
//
// Each begins with ToObject, LengthOfArrayLike and the test of the callback, of which an ordinary array needs only the
// last. Those lines are repeated and not called, because only a built-in that a script calls gets feedback of its own
// for each call site.

// 23.1.3.6 Array.prototype.every
export function every(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      const result = $call(callback, thisArg, value, i, array);
      if (!result) return false;
    }
  }
  return true;
}

// 23.1.3.29 Array.prototype.some
export function some(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      const result = $call(callback, thisArg, value, i, array);
      if (result) return true;
    }
  }
  return false;
}

// 23.1.3.15 Array.prototype.forEach
export function forEach(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      $call(callback, thisArg, value, i, array);
    }
  }
}

// 23.1.3.9 to 23.1.3.12: find, findIndex, findLast and findLastIndex, with FindViaPredicate (23.1.3.12.1). Unlike the
// other methods, they visit holes.
export function findViaPredicate(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  for (let i = $fromEnd ? length - 1 : 0; $fromEnd ? i >= 0 : i < length; $fromEnd ? i-- : i++) {
    const value = array[i];
    const result = $call(callback, thisArg, value, i, array);
    if (result) return $givesIndex ? i : value;
  }
  if ($givesIndex) return -1;
}

// 23.1.3.21 Array.prototype.map
export function map(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  const mapped = $arraySpeciesCreate(array, length);
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      const result = $call(callback, thisArg, value, i, array);
      $define(mapped, i, result);
    }
  }
  return mapped;
}

// 23.1.3.8 Array.prototype.filter
export function filter(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  const kept = $arraySpeciesCreate(array, 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      const result = $call(callback, thisArg, value, i, array);
      if (result) $define(kept, count++, value);
    }
  }
  return kept;
}

// 23.1.3.14 Array.prototype.flatMap, with FlattenIntoArray (23.1.3.13.1) at a depth of 1
export function flatMap(callback, thisArg) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  const flat = $arraySpeciesCreate(array, 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = array[i];
      const result = $call(callback, thisArg, value, i, array);
      if ($isFastArray(result)) {
        for (let j = 0, end = result.length; j < end; j++) {
          if (j in result) $define(flat, count++, result[j]);
        }
      } else if ($isObject(result)) {
        // A proxy of an array is flattened too.
        count = $flattenInto(flat, count, result);
      } else {
        $define(flat, count++, result);
      }
    }
  }
  return flat;
}

// 23.1.3.24 Array.prototype.reduce. The rest parameter tells an initial value of undefined from none.
export function reduce(callback, ...initial) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  let i = 0;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    while (i < length && !(i in array)) i++;
    if (!(i < length)) $typeError("Reduce of empty array with no initial value");
    total = array[i++];
  }
  for (; i < length; i++) {
    if (i in array) total = callback(total, array[i], i, array);
  }
  return total;
}

// 23.1.3.25 Array.prototype.reduceRight
export function reduceRight(callback, ...initial) {
  let array = this;
  let length;
  if ($isFastArray(array)) length = array.length;
  else length = $toLength((array = $toObject(array)).length);
  if (!$isCallable(callback)) $notCallable(callback);

  let i = length - 1;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    while (i >= 0 && !(i in array)) i--;
    if (!(i >= 0)) $typeError("Reduce of empty array with no initial value");
    total = array[i--];
  }
  for (; i >= 0; i--) {
    if (i in array) total = callback(total, array[i], i, array);
  }
  return total;
}
