// 23.1.5.2.1 %ArrayIteratorPrototype%.next
export function next() {
  // This throws if the receiver is no array iterator.
  const source = $loadPrivate(this, $iterated);
  let value;
  let done = true;
  if (source !== undefined) {
    const index = $loadPrivate(this, $nextIndex);
    const mode = $loadPrivate(this, $iterationMode);
    done = index >= ($isFastArray(source) ? source.length : $iteratedLength(source));
    if (done) {
      // It stays done, even if the source grows.
      $storePrivate(this, $iterated, undefined);
    } else {
      $storePrivate(this, $nextIndex, index + 1);
      // The modes are 0 for keys, 1 for values and 2 for entries.
      value = mode === 1 ? source[index] : mode === 0 ? index : [index, source[index]];
    }
  }
  // With one literal for both outcomes, an optimizer has one allocation to remove.
  return { value, done };
}
