//! `sort` and `toSorted` (23.1.3.30, 23.1.3.34).
//!
//! The elements are copied to a private array, with the `undefined` ones last. With a comparator they are merged in
//! JavaScript, so that an optimizer can inline it.

use fanjet_runtime::{Args, Array, JsResult, Member, Value, ValueList, Vm};

use super::ArrayLike;
use super::copy::generate;

pub const HELPERS: &[Member] = &[
    Member::method("itemsToSort", 3, items_to_sort),
    Member::method("sortByText", 2, sort_by_text),
    Member::method("copyItems", 1, |vm, args| {
        let (items, copy) = (private_array(args.get(0)), vm.new_array());
        copy.append_from(vm, items, 0..items.len() as usize).map(|()| copy.into())
    }),
    Member::method("storeSorted", 3, store_sorted),
];

/// A stable merge sort of runs that binary insertion has sorted.
macro_rules! sorter {
    ($name:literal, $skips_holes:literal, $finish:literal) => {
        concat!(
            "function ",
            $name,
            "(compare) {
                if (compare !== undefined && !$isCallable(compare)) $notCallable(compare);
                const array = $toObject(this), length = $toLength(array.length), run = 16;
                let items = $itemsToSort(array, length, ",
            $skips_holes,
            "), count = items.length;
                while (count > 0 && items[count - 1] === undefined) count--;
                if (compare === undefined) {
                    $sortByText(items, count);
                    ",
            $finish,
            "
                }
                for (let i = 1; i < count; i++) {
                    const item = items[i];
                    let low = i & -run, high = i;
                    while (low < high) {
                        const middle = (low + high) >> 1;
                        if (+compare(item, items[middle]) < 0) high = middle;
                        else low = middle + 1;
                    }
                    for (let j = i; j > low; j--) items[j] = items[j - 1];
                    items[low] = item;
                }
                let merged = count > run ? $copyItems(items) : items;
                for (let width = run; width < count; width *= 2) {
                    for (let out = 0; out < count; ) {
                        const middle = out + width < count ? out + width : count;
                        const end = middle + width < count ? middle + width : count;
                        let left = out, right = middle;
                        if (right < end && +compare(items[right], items[right - 1]) < 0) {
                            while (left < middle && right < end) {
                                const first = items[left], second = items[right];
                                if (+compare(second, first) < 0) merged[out++] = second, right++;
                                else merged[out++] = first, left++;
                            }
                        }
                        while (left < middle) merged[out++] = items[left++];
                        while (right < end) merged[out++] = items[right++];
                    }
                    const spare = items;
                    items = merged;
                    merged = spare;
                }
                ",
            $finish,
            "
            }"
        )
    };
}

pub const SORT: &str = sorter!("sort", "true", "return $storeSorted(array, length, items);");
pub const TO_SORTED: &str = sorter!("toSorted", "false", "return items;");

fn private_array(value: Value) -> Array {
    value.as_array().expect("the sorter passes its own array")
}

fn array_like(vm: &mut Vm, args: &Args) -> JsResult<ArrayLike> {
    Ok(ArrayLike { object: args.get(0).to_object(vm)?, length: args.get(1).to_length(vm)? })
}

/// `(object, length, skipsHoles)`: the first steps of SortIndexedProperties (23.1.3.30.1).
fn items_to_sort(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = array_like(vm, args)?;
    let items = match source.fast(vm).filter(|array| !array.elements(vm).contains(&Value::HOLE)) {
        Some(array) => {
            let items = vm.new_array();
            items.append_from(vm, array, 0..array.len() as usize).map(|()| items)?
        }
        None if args.get(2).to_boolean() => {
            let items = vm.new_array();
            for index in 0..source.length {
                source.get_present(vm, index)?.map_or(Ok(()), |value| items.push(vm, value))?;
            }
            items
        }
        None => private_array(generate(vm, source.length, |vm, index| source.get(vm, index))?),
    };
    if items.elements(vm).contains(&Value::UNDEFINED) {
        items.reorder(vm).sort_by_key(|item| item.is_undefined());
    }
    Ok(items.into())
}

/// `(items, count)`: sorts the first `count` items by their strings.
fn sort_by_text(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (items, count) = (private_array(args.get(0)), args.get(1).to_length(vm)? as usize);
    let mut texts = ValueList::new();
    for index in 0..if count > 1 { count } else { 0 } {
        let text = items.elements(vm)[index].to_string(vm)?;
        text.chars(vm);
        texts.push(vm, text);
        vm.poll()?;
    }
    // Nothing is allocated in the heap from here on.
    let keys = texts.iter().map(|text| text.as_string().and_then(|text| text.flat_chars()));
    let mut pairs: Vec<_> = keys.zip(items.elements(vm).iter().copied()).collect();
    pairs.sort_by(|left, right| left.0.cmp(&right.0));
    items.reorder(vm).iter_mut().zip(pairs).for_each(|(place, (_, item))| *place = item);
    Ok(Value::UNDEFINED)
}

/// `(object, length, items)`: the last steps of `sort`.
fn store_sorted(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (target, items) = (array_like(vm, args)?, private_array(args.get(2)));
    let fast = target.fast(vm);
    for index in 0..target.length {
        let item = items.elements(vm).get(index as usize).copied();
        match fast {
            Some(array) => array.set_dense(vm, index as usize, item.unwrap_or(Value::HOLE)),
            None => target.put(vm, index, item)?,
        }
    }
    Ok(target.object.into())
}
