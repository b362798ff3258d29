// The helpers that give a new iterator and call back or count (27.1.4), and the methods of what they give.
//
// Each keeps its state in a generator, so a chain of them inlines into its consumer. The generator's for-of closes the
// source wherever the specification does.

// 27.1.4.8 Iterator.prototype.map
export function map(mapper) {
  if (!$isObject(this) || !$isCallable(mapper)) $refuseCallback(this, mapper);
  const steps = (function* mapped(source, next, mapper) {
    let index = 0;
    for (const value of $direct(source, next)) yield mapper(value, index++);
  })(this, this.next, mapper);
  return $newHelper(steps, $generatorBody(steps), this);
}

// 27.1.4.4 Iterator.prototype.filter
export function filter(predicate) {
  if (!$isObject(this) || !$isCallable(predicate)) $refuseCallback(this, predicate);
  const steps = (function* filtered(source, next, predicate) {
    let index = 0;
    for (const value of $direct(source, next)) {
      if (predicate(value, index++)) yield value;
    }
  })(this, this.next, predicate);
  return $newHelper(steps, $generatorBody(steps), this);
}

// 27.1.4.6 Iterator.prototype.flatMap
export function flatMap(mapper) {
  if (!$isObject(this) || !$isCallable(mapper)) $refuseCallback(this, mapper);
  const steps = (function* flattened(source, next, mapper) {
    let index = 0;
    for (const value of $direct(source, next)) {
      let inner = mapper(value, index++);
      if ($isFastArray(inner)) {
        for (const item of inner) yield item;
        continue;
      }
      // GetIteratorFlattenable (7.4.5)
      if (!$isObject(inner)) $notObject(inner);
      const method = inner[$iteratorSymbol];
      if (method !== undefined && method !== null) {
        inner = $call(method, inner);
        if (!$isObject(inner)) $notObject(inner);
      }
      for (const item of $direct(inner, inner.next)) yield item;
    }
  })(this, this.next, mapper);
  return $newHelper(steps, $generatorBody(steps), this);
}

// 27.1.4.11 Iterator.prototype.take
export function take(limit) {
  if (!$isObject(this) || typeof limit !== "number" || (limit | 0) !== limit || limit < 0) {
    limit = $checkedCount(this, limit);
  }
  const steps = (function* taken(source, next, remaining) {
    if (remaining === 0) return $closeIterator(source);
    for (const value of $direct(source, next)) {
      yield value;
      if (--remaining === 0) return;
    }
  })(this, this.next, limit);
  return $newHelper(steps, $generatorBody(steps), this);
}

// 27.1.4.2 Iterator.prototype.drop
export function drop(limit) {
  if (!$isObject(this) || typeof limit !== "number" || (limit | 0) !== limit || limit < 0) {
    limit = $checkedCount(this, limit);
  }
  const steps = (function* dropped(source, next, remaining) {
    // The values that are dropped are not read.
    for (; remaining > 0; remaining--) {
      const result = $call(next, source);
      if (!$isObject(result)) $notObject(result);
      if (result.done) return;
    }
    for (const value of $direct(source, next)) yield value;
  })(this, this.next, limit);
  return $newHelper(steps, $generatorBody(steps), this);
}

// 27.1.2.1.1 %IteratorHelperPrototype%.next
export function next() {
  // This throws if the receiver is no helper.
  const resume = $loadPrivate(this, $resume);
  $storePrivate(this, $isUnread, false);
  return $call(resume, $loadPrivate(this, $steps), undefined, 0);
}

// 27.1.2.1.2 %IteratorHelperPrototype%.return
export function close() {
  const isUnread = $loadPrivate(this, $isUnread);
  $storePrivate(this, $isUnread, false);
  const result = $call($loadPrivate(this, $resume), $loadPrivate(this, $steps), undefined, 2);
  // A generator that has not started has no loop to close it.
  if (isUnread) $closeIterator($loadPrivate(this, $source));
  return result;
}
