// Iteration over a Map or a Set. A step gives undefined at the end, so only an item that is undefined needs a second
// call to tell it from the end.

// 24.1.5.2.1 %MapIteratorPrototype%.next
export function nextOfMap() {
  const value = $stepMap(this);
  return { value, done: value === undefined && $finishedMap(this) };
}

// 24.2.6.2.1 %SetIteratorPrototype%.next
export function nextOfSet() {
  const value = $stepSet(this);
  return { value, done: value === undefined && $finishedSet(this) };
}

// 24.1.3.5 Map.prototype.forEach. Its private iterator keeps its place while the callback changes the map.
export function forEachOfMap(callback, thisArg) {
  const steps = $visitMap(this, callback);
  for (;;) {
    const value = $stepMap(steps);
    if (value === undefined && $finishedMap(steps)) return;
    $call(callback, thisArg, value, $currentKey(steps), this);
  }
}

// 24.2.4.7 Set.prototype.forEach
export function forEachOfSet(callback, thisArg) {
  const steps = $visitSet(this, callback);
  for (;;) {
    const value = $stepSet(steps);
    if (value === undefined && $finishedSet(steps)) return;
    $call(callback, thisArg, value, value, this);
  }
}
