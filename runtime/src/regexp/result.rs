//! The arrays that describe a match (22.2.7.2).

use std::ops::Range;

use fanjet_regexp::Flags;

use super::{Pattern, RegExp};
use crate::{Array, CellKind, Gc, JsString, Object, Place, PropertyFlags, Value, ValueList, Vm, layout};

/// The part `range` of `subject`, or `undefined` for a group that took no part.
#[inline]
pub(crate) fn group_text(vm: &mut Vm, subject: JsString, range: Option<Range<usize>>) -> Value {
    range.map_or(Value::UNDEFINED, |range| subject.substring(vm, range).into())
}

/// The array for a match of `pattern`, where `range_of` gives the bounds of each group.
#[inline]
pub(crate) fn match_array(
    vm: &mut Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    range_of: impl Fn(&Vm, usize) -> Option<Range<usize>>,
) -> Array {
    let whole = range_of(vm, 0);
    let matched = group_text(vm, subject, whole.clone());
    let mut values = ValueList::new();
    values.push(vm, matched);
    for index in 1..pattern.data(vm).regex.group_count() {
        // In a list of alternatives, the one group that takes part is often the whole match.
        let range = range_of(vm, index);
        let text = if range == whole { matched } else { group_text(vm, subject, range) };
        values.push(vm, text);
    }
    let groups = named_groups(vm, pattern, &values);
    let shape = RegExp::shapes(vm, pattern).match_array;
    let array = Array(vm.allocate_object(vm.shape(shape).object_size(), CellKind::Array, shape, 0));
    let start = Value::int(whole.map_or(0, |range| range.start as i32));
    for (index, value) in [start, subject.into(), groups].into_iter().enumerate() {
        array.slot(Place::Inline((layout::ARRAY_SIZE + index * size_of::<Value>()) as u32)).set(value);
    }
    array.initialize(vm, &values);
    if pattern.data(vm).regex.flags().contains(Flags::HAS_INDICES) {
        let indices = indices(vm, pattern, &range_of);
        array.insert(vm, vm.names.indices, indices, PropertyFlags::DEFAULT);
    }
    array
}

/// The `groups` object, which takes the value of each named group from `values`. Undefined if none has a name.
#[inline]
pub fn named_groups(vm: &mut Vm, pattern: Gc<Pattern>, values: &[Value]) -> Value {
    let Some(shape) = pattern.data(vm).groups_shape else { return Value::UNDEFINED };
    let mut named = ValueList::new();
    for index in 0..pattern.data(vm).regex.names().len() {
        let groups = &pattern.data(vm).regex.names()[index].groups;
        let value = groups.iter().find_map(|&group| values[group as usize].defined());
        named.push(vm, value.unwrap_or(Value::UNDEFINED));
    }
    vm.new_object_with_shape(shape, &named).into()
}

/// 22.2.7.8 MakeMatchIndicesIndexPairArray
fn indices(vm: &mut Vm, pattern: Gc<Pattern>, range_of: &dyn Fn(&Vm, usize) -> Option<Range<usize>>) -> Object {
    let mut pairs = ValueList::new();
    for index in 0..pattern.data(vm).regex.group_count() {
        let pair = range_of(vm, index).map(|range| vm.new_array_from(&[range.start.into(), range.end.into()]));
        pairs.push(vm, pair.map_or(Value::UNDEFINED, Value::from));
    }
    let array = *vm.new_array_from(&pairs);
    let groups = named_groups(vm, pattern, &pairs);
    array.insert(vm, vm.names.groups, groups, PropertyFlags::DEFAULT);
    array
}
