// 22.1.5.1.1 %StringIteratorPrototype%.next
export function next() {
  // This throws if the receiver is no string iterator.
  const string = $loadPrivate(this, $iteratedString);
  const index = $loadPrivate(this, $nextIndex);
  const done = index >= string.length;
  let value;
  if (!done) {
    value = $characterAt(string, index);
    $storePrivate(this, $nextIndex, index + value.length);
  }
  return { value, done };
}
