//! The arrays that describe a match (22.2.7.2).

use std::ops::Range;

use fanjet_regexp::Flags;
use smallvec::SmallVec;

use super::{MATCH_SLOTS, Pattern, RegExp};
use crate::{Array, CellKind, Gc, JsString, Object, Place, PropertyFlags, Value, ValueList, Vm, layout};

/// The part `range` of `subject`, or `undefined` for a group that took no part.
#[inline]
pub(crate) fn group_text(vm: &mut Vm, subject: JsString, range: Option<Range<usize>>) -> Value {
    range.map_or(Value::UNDEFINED, |range| subject.substring(vm, range).into())
}

/// The array for the latest match, which is one of `pattern` in `subject`.
pub(crate) fn match_array(vm: &mut Vm, pattern: Gc<Pattern>, subject: JsString) -> Array {
    let whole = pattern.latest(vm).captures().range();
    let count = pattern.data(vm).regex.group_count();
    let shape = RegExp::shapes(vm, pattern).match_array;
    let array =
        Array(vm.allocate_object(layout::ARRAY_SIZE + MATCH_SLOTS * size_of::<Value>(), CellKind::Array, shape, 0));
    let place = |index: usize| Place::Inline((layout::ARRAY_SIZE + index * size_of::<Value>()) as u32);
    for (index, value) in [Value::int(whole.start as i32), subject.into(), Value::UNDEFINED].into_iter().enumerate() {
        array.slot(place(index)).set(value);
    }
    array.initialize_undefined(vm, count);
    let matched = subject.substring(vm, whole.clone());
    array.set_dense(vm, 0, matched.into());
    for index in 1..count {
        if let Some(range) = pattern.latest(vm).captures().group(index) {
            // In a list of alternatives, the one group that takes part is often the whole match.
            let text = if range == whole { matched } else { subject.substring(vm, range) };
            array.set_dense(vm, index, text.into());
        }
    }
    if pattern.data(vm).groups_shape.is_some() {
        let groups = named_groups(vm, pattern, |vm, index| array.elements(vm)[index]);
        array.store(vm, place(2), groups);
    }
    if pattern.data(vm).regex.flags().contains(Flags::HAS_INDICES) {
        let indices = indices(vm, pattern);
        array.insert(vm, vm.names.indices, indices, PropertyFlags::DEFAULT);
    }
    array
}

/// The `groups` object, which has `value_of` each named group. Undefined if none has a name.
#[inline]
pub fn named_groups(vm: &mut Vm, pattern: Gc<Pattern>, value_of: impl Fn(&mut Vm, usize) -> Value) -> Value {
    let Some(shape) = pattern.data(vm).groups_shape else { return Value::UNDEFINED };
    let mut named = ValueList::new();
    for index in 0..pattern.data(vm).regex.names().len() {
        // Alternatives may give one name to several groups.
        let groups = SmallVec::<[u32; 4]>::from_slice(&pattern.data(vm).regex.names()[index].groups);
        let value = groups.into_iter().find_map(|group| value_of(vm, group as usize).defined());
        named.push(vm, value.unwrap_or(Value::UNDEFINED));
    }
    vm.new_object_with_shape(shape, &named).into()
}

/// 22.2.7.8 MakeMatchIndicesIndexPairArray
fn indices(vm: &mut Vm, pattern: Gc<Pattern>) -> Object {
    let mut pairs = ValueList::new();
    for index in 0..pattern.data(vm).regex.group_count() {
        let range = pattern.latest(vm).captures().group(index);
        let pair = range.map(|range| vm.new_array_from(&[range.start.into(), range.end.into()]));
        pairs.push(vm, pair.map_or(Value::UNDEFINED, Value::from));
    }
    let array = *vm.new_array_from(&pairs);
    let groups = named_groups(vm, pattern, |_, index| pairs[index]);
    array.insert(vm, vm.names.groups, groups, PropertyFlags::DEFAULT);
    array
}
