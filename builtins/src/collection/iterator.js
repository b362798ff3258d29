// The methods of Map and Set that call back. A private iterator keeps its place while the callback changes the table.

// 24.1.3.5 Map.prototype.forEach
export function forEachOfMap(callback, thisArg) {
  const steps = $visitMap(this);
  if (!$isCallable(callback)) $notCallable(callback);
  while ($advanceMap(steps)) $call(callback, thisArg, $currentValue(steps), $currentKey(steps), this);
}

// 24.2.4.7 Set.prototype.forEach
export function forEachOfSet(callback, thisArg) {
  const steps = $visitSet(this);
  if (!$isCallable(callback)) $notCallable(callback);
  while ($advanceSet(steps)) {
    const value = $currentMember(steps);
    $call(callback, thisArg, value, value, this);
  }
}
