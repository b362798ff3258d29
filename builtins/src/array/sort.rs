//! `sort` and `toSorted` (23.1.3.30, 23.1.3.34).
//!
//! The elements are copied to a private array, with the `undefined` ones last. With a comparator they are merged in
//! JavaScript, so that an optimizer can inline it.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::{Args, Array, JsResult, JsString, Member, Value, ValueList, Vm};

use super::ArrayLike;
use super::copy::generate;

/// Strings with this many code units in all are sorted between polls, in some tens of milliseconds.
const UNINTERRUPTED_UNITS: usize = 1 << 24;
/// What a comparison costs apart from its code units.
const UNITS_PER_COMPARISON: usize = 128;

pub const HELPERS: &[Member] = &[
    Member::method("itemsToSort", 3, items_to_sort),
    Member::method("sortByText", 2, sort_by_text),
    Member::method("copyItems", 1, |vm, args| {
        let items = private_array(args.get(0));
        let copy = vm.new_array();
        copy.append_from(vm, items, 0..items.len() as usize)?;
        Ok(copy.into())
    }),
    Member::method("storeSorted", 3, store_sorted),
];

const SORTER: ScriptFunction = ScriptFile::new(include_str!("sort.js")).function("sort");
pub const SORT: ScriptFunction = SORTER.with(&[("$inPlace", true)]);
pub const TO_SORTED: ScriptFunction = SORTER.with(&[("$inPlace", false)]);

fn private_array(value: Value) -> Array {
    value.as_array().expect("the sorter passes its own array")
}

fn array_like(vm: &mut Vm, args: &Args) -> JsResult<ArrayLike> {
    let object = args.get(0).to_object(vm)?;
    let length = args.get(1).to_length(vm)?;
    Ok(ArrayLike { object, length })
}

/// `(object, length, skipsHoles)`: the first steps of SortIndexedProperties (23.1.3.30.1).
fn items_to_sort(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = array_like(vm, args)?;
    let items = match source.fast(vm).filter(|array| !array.elements(vm).contains(&Value::HOLE)) {
        Some(array) => {
            let items = vm.new_array();
            items.append_from(vm, array, 0..array.len() as usize)?;
            items
        }
        None if args.get(2).to_boolean() => {
            let items = vm.new_array();
            for index in 0..source.length {
                if let Some(value) = source.get_present(vm, index)? {
                    items.push(vm, value)?;
                }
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
    let items = private_array(args.get(0));
    let count = args.get(1).to_length(vm)? as usize;
    let mut texts = ValueList::new();
    for index in 0..if count > 1 { count } else { 0 } {
        let text = items.elements(vm)[index].to_string(vm)?;
        text.chars(vm);
        texts.push(vm, text);
        vm.poll()?;
    }
    // The two lists keep what the pairs hold alive.
    let keys = texts.iter().filter_map(|text| text.as_string());
    let mut pairs: Vec<_> = keys.zip(items.elements(vm).iter().copied()).collect();
    sort_pairs(vm, &mut pairs)?;
    std::hint::black_box(&texts);
    for (place, (_, item)) in items.reorder(vm).iter_mut().zip(pairs) {
        *place = item;
    }
    Ok(Value::UNDEFINED)
}

/// A stable sort by flat strings. The library's sort cannot be interrupted, so it gets only short runs to sort.
fn sort_pairs(vm: &mut Vm, pairs: &mut [(JsString, Value)]) -> JsResult<()> {
    let order = |left: &(JsString, Value), right: &(JsString, Value)| left.0.flat_chars().cmp(&right.0.flat_chars());
    let mut work = 0;
    let is_short = pairs.iter().all(|(text, _)| {
        work += UNITS_PER_COMPARISON + text.len();
        work <= UNINTERRUPTED_UNITS
    });
    if is_short || pairs.len() == 1 {
        pairs.sort_by(order);
        return vm.poll();
    }
    let middle = pairs.len() / 2;
    sort_pairs(vm, &mut pairs[..middle])?;
    sort_pairs(vm, &mut pairs[middle..])?;
    let left = pairs[..middle].to_vec();
    let mut next_left = 0;
    let mut next_right = middle;
    while next_left < middle {
        let place = next_left + next_right - middle;
        if pairs.get(next_right).is_some_and(|right| order(right, &left[next_left]).is_lt()) {
            pairs[place] = pairs[next_right];
            next_right += 1;
        } else {
            pairs[place] = left[next_left];
            next_left += 1;
        }
        vm.poll()?;
    }
    Ok(())
}

/// `(object, length, items)`: the last steps of `sort`.
fn store_sorted(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = array_like(vm, args)?;
    let items = private_array(args.get(2));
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
