// 23.1.3.30 Array.prototype.sort and 23.1.3.34 toSorted, with SortIndexedProperties (23.1.3.30.1).
//
// This is a stable merge sort of runs that binary insertion has sorted. It works on a private copy, so the comparator
// can do what it likes to the receiver. As in CompareArrayElements (23.1.3.30.2), its result is converted to a number,
// and NaN counts as zero.
export function sort(compare) {
  if (compare !== undefined && !$isCallable(compare)) $notCallable(compare);
  if ($inPlace && $isFastArray(this)) {
    if (this.length < 2 || (compare === undefined && $sortStringsInPlace(this))) return this;
  }
  const array = $toObject(this);
  const length = $toLength(array.length);
  const runLength = 16;

  // Only sort skips holes. Undefined items come last, and are never compared.
  let items = $itemsToSort(array, length, $inPlace);
  let count = items.length;
  while (count > 0 && items[count - 1] === undefined) count--;

  if (compare === undefined) {
    $sortByText(items, count);
    return $inPlace ? $storeSorted(array, length, items) : items;
  }

  // Insert each item among those before it in its run, after any that equal it.
  for (let i = 1; i < count; i++) {
    const item = items[i];
    let low = i & -runLength;
    let high = i;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (+compare(item, items[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    for (let j = i; j > low; j--) items[j] = items[j - 1];
    items[low] = item;
  }

  // Merge pairs of runs from one array into the other. As a copy, the second has the undefined items too.
  let merged = count > runLength ? $copyItems(items) : items;
  for (let width = runLength; width < count; width *= 2) {
    for (let out = 0; out < count; ) {
      const middle = out + width < count ? out + width : count;
      const end = middle + width < count ? middle + width : count;
      let left = out;
      let right = middle;
      // Two runs that are already in order are only copied.
      if (right < end && +compare(items[right], items[right - 1]) < 0) {
        while (left < middle && right < end) {
          const first = items[left];
          const second = items[right];
          if (+compare(second, first) < 0) {
            merged[out++] = second;
            right++;
          } else {
            merged[out++] = first;
            left++;
          }
        }
      }
      while (left < middle) merged[out++] = items[left++];
      while (right < end) merged[out++] = items[right++];
    }
    const spare = items;
    items = merged;
    merged = spare;
  }
  return $inPlace ? $storeSorted(array, length, items) : items;
}
