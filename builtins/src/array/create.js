// The static methods of Array that call back for each element.

// 23.1.2.1 Array.from
export function from(items, map, thisArg) {
  if (map === undefined) {
    const list = $plainList(this, items);
    if (list !== undefined) return list;
  } else if (!$isCallable(map)) $notCallable(map);
  const method = items[$iteratorSymbol];
  let result;
  let i = 0;
  if (method !== undefined && method !== null) {
    if (!$isCallable(method)) $notCallable(method);
    result = $constructArray(this);
    // The wrapper lets for-of iterate, and close the iterator, without reading the method again.
    for (const value of $isFastArray(items) ? items : { [$iteratorSymbol]: () => $call(method, items) }) {
      $define(result, i, map === undefined ? value : $call(map, thisArg, value, i));
      i++;
    }
  } else {
    const source = $toObject(items);
    const length = $toLength(source.length);
    result = $constructArray(this, length);
    for (; i < length; i++) {
      $define(result, i, map === undefined ? source[i] : $call(map, thisArg, source[i], i));
    }
  }
  result.length = i;
  return result;
}

// 23.1.2.2 Array.fromAsync
export async function fromAsync(items, map, thisArg) {
  if (map !== undefined && !$isCallable(map)) $notCallable(map);
  let symbol = $asyncIteratorSymbol;
  const method = items[symbol] ?? items[(symbol = $iteratorSymbol)];
  let result;
  let i = 0;
  if (method !== undefined && method !== null) {
    if (!$isCallable(method)) $notCallable(method);
    result = $constructArray(this);
    // The wrapper has the method under the symbol that found it, and inherits none. So for-await adapts a synchronous
    // iterator, as CreateAsyncFromSyncIterator does.
    for await (const value of { __proto__: null, [symbol]: () => $call(method, items) }) {
      $define(result, i, map === undefined ? value : await $call(map, thisArg, value, i));
      i++;
    }
  } else {
    const source = $toObject(items);
    const length = $toLength(source.length);
    result = $constructArray(this, length);
    for (; i < length; i++) {
      const value = await source[i];
      $define(result, i, map === undefined ? value : await $call(map, thisArg, value, i));
    }
  }
  result.length = i;
  return result;
}
