//! `sort` and `toSorted` (23.1.3.30, 23.1.3.34).
//!
//! The elements are copied to a private array, with the `undefined` ones last. With a comparator they are merged in
//! JavaScript, so that an optimizer can inline it.

use std::ops::Range;

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::abi::{Effects, Memory, runtime_call};
use fanjet_runtime::{Args, Array, JsResult, JsString, Member, RootedVec, Value, Vm};

use super::ArrayLike;
use super::copy::generate;

/// Strings with this many code units in all are sorted between polls, in some tens of milliseconds.
const UNINTERRUPTED_UNITS: usize = 1 << 24;
/// What a comparison costs apart from its code units.
const UNITS_PER_COMPARISON: usize = 128;

pub const HELPERS: &[Member] = &[
    Member::method("itemsToSort", 3, items_to_sort),
    Member::method("sortStringsInPlace", 1, |vm, args| Ok(sort_strings_in_place(vm, args.this, args.get(0)).into()))
        .direct(const { &[&SORT_STRINGS_IN_PLACE] }),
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

/// All of `sort` without a comparator, for a few short strings in an ordinary array. False if that is not the case.
#[runtime_call(Effects::COMPUTES.writing(Memory::ELEMENTS))]
fn sort_strings_in_place(vm: &mut Vm, _this: Value, array: Value) -> bool {
    const MAX_COUNT: usize = 16;
    const MAX_UNITS: usize = 256;
    let Some(array) = array.as_array().filter(|array| array.is_fast(vm) && array.len() as usize <= MAX_COUNT) else {
        return false;
    };
    let string_at =
        |vm: &Vm, index: usize| array.elements(vm)[index].as_string().filter(|text| text.len() <= MAX_UNITS);
    for index in 0..array.len() as usize {
        let Some(text) = string_at(vm, index) else { return false };
        text.chars(vm);
    }
    for sorted in 1..array.len() as usize {
        let mut place = sorted;
        while place > 0
            && let Some((before, text)) = string_at(vm, place - 1).zip(string_at(vm, place))
            && text.flat_chars() < before.flat_chars()
        {
            array.set_dense(vm, place, before.into());
            array.set_dense(vm, place - 1, text.into());
            place -= 1;
        }
    }
    true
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
        items.move_undefined_last(vm);
    }
    Ok(items.into())
}

/// `(items, count)`: sorts the first `count` items by their strings.
fn sort_by_text(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let items = private_array(args.get(0));
    let count = args.get(1).to_length(vm)? as usize;
    if count < 2 {
        return Ok(Value::UNDEFINED);
    }
    let mut pairs = RootedVec::empty(vm);
    for index in 0..count {
        let item = items.elements(vm)[index];
        let text = item.to_string(vm)?;
        text.chars(vm);
        pairs.push(vm, (text, item));
        vm.poll()?;
    }
    sort_pairs(vm, &mut pairs, 0..count)?;
    for (index, &(_, item)) in pairs.iter().enumerate() {
        items.set_dense(vm, index, item);
    }
    Ok(Value::UNDEFINED)
}

/// A stable sort by flat strings. The library's sort cannot be interrupted, so it gets only short runs to sort.
fn sort_pairs(vm: &mut Vm, pairs: &mut RootedVec<(JsString, Value)>, range: Range<usize>) -> JsResult<()> {
    let order = |left: &(JsString, Value), right: &(JsString, Value)| left.0.flat_chars().cmp(&right.0.flat_chars());
    let mut work = 0;
    let is_short = pairs[range.clone()].iter().all(|(text, _)| {
        work += UNITS_PER_COMPARISON + text.len();
        work <= UNINTERRUPTED_UNITS
    });
    if is_short || range.len() == 1 {
        // The sort moves pairs to a buffer of its own, but nothing can collect while it has the `Vm`.
        pairs.get_mut(vm)[range].sort_by(order);
        return vm.poll();
    }
    let middle = range.start + range.len() / 2;
    sort_pairs(vm, pairs, range.start..middle)?;
    sort_pairs(vm, pairs, middle..range.end)?;
    let left = RootedVec::new(vm, pairs[range.start..middle].to_vec());
    let mut next_left = 0;
    let mut next_right = middle;
    while next_left < left.len() {
        let place = range.start + next_left + (next_right - middle);
        let pairs = pairs.get_mut(vm);
        if next_right < range.end && order(&pairs[next_right], &left[next_left]).is_lt() {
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
