//! Access by index: arrays, `arguments`, typed arrays, strings and objects with dense elements.

use fanjet_graph::{BranchHint, Condition, Field, FieldFlags, Graph, IntOp, Label, NodeId, Rep, TypeBits};
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::{CellKind, ElementType, Protector, ShapeId, Value, layout};
use fanjet_typefeedback::{Observed, OracleHost, Receivers, Slot};

use super::Site;
use super::allocation::element_kind;
use super::dispatch::Cases;
use crate::claims::Proved;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues, UNBOX_INT32};
use crate::{fields, natives, types};

/// The least capacities of a growing array. With all their low bits set, each is also a mask.
const FIRST_CAPACITY: i32 = 3;
const SECOND_CAPACITY: i32 = 15;

const UNPLANNED: Observed = Observed::MEGAMORPHIC
    .union(Observed::UNCACHEABLE)
    .union(Observed::NAME_KEY)
    .union(Observed::NUMBER)
    .union(Observed::BOOLEAN);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Elements {
    /// `plain_holes`: nothing shows through a hole or past the end. `grows`: it is an array, with a `length` to raise.
    Dense {
        plain_holes: bool,
        grows: bool,
    },
    /// Those of a frozen array, a mirroring `arguments` object or their like, which are only read.
    Closed {
        plain_holes: bool,
    },
    /// Those of an ordinary object. `is_fast`: they are dense, and can be changed and added freely.
    Separate {
        plain_holes: bool,
        is_fast: bool,
    },
    /// An ordinary object that has none, and through which none shows.
    Absent,
    Typed(ElementType, Field),
    String,
}

impl Site<'_, '_, '_> {
    fn elements_of(&self, shape: ShapeId) -> Option<Elements> {
        if let Some(element) = self.cx.typed_array_kind(shape) {
            return fields::typed_element(element).map(|field| Elements::Typed(element, field));
        }
        self.cx.shape(shape, |shape| match shape.kind() {
            kind if shape.has_fast_elements() => {
                Some(Elements::Dense { plain_holes: shape.has_plain_holes(), grows: kind == CellKind::Array })
            }
            _ if shape.is_closed_array() || shape.is_read_only_arguments() => {
                Some(Elements::Closed { plain_holes: shape.has_plain_holes() })
            }
            CellKind::Object if shape.has_separate_elements() => Some(Elements::Separate {
                plain_holes: shape.has_plain_holes(),
                is_fast: shape.has_fast_separate_elements(),
            }),
            _ if shape.has_fast_separate_elements() && shape.has_plain_holes() => Some(Elements::Absent),
            _ => None,
        })
    }

    /// The arms for an access by index, and the index. None if the site is better left generic.
    fn element_cases(
        &mut self,
        receiver: NodeId,
        key: NodeId,
        seen: &Receivers,
        can_do: impl Fn(Elements) -> bool,
    ) -> Option<(Cases<Elements>, NodeId, Observed)> {
        let mut receivers = self.narrowed(seen, receiver, None);
        // The graph does not show where a fresh object gets its first element, and with it another shape.
        if receivers.shapes.iter().any(|&shape| self.elements_of(shape) == Some(Elements::Absent)) {
            receivers = seen.clone();
        }
        // Negative indices count as uncacheable, whatever the receiver.
        receivers.observed |= seen.observed & Observed::UNCACHEABLE;
        if receivers.observed.intersects(UNPLANNED) || !self.trusts(&receivers) {
            return None;
        }
        let mut cases = Cases::new(true);
        for &shape in &receivers.shapes {
            cases.add_shape(shape, self.elements_of(shape).filter(|&elements| can_do(elements)));
        }
        if receivers.observed.contains(Observed::STRING) {
            cases.add_type(types::STRING, Some(Elements::String).filter(|&string| can_do(string)));
        }
        if cases.len() == 0 {
            return None;
        }
        let key = match receivers.observed.contains(Observed::DOUBLE_KEY) {
            true => {
                let number = self.require_number(key, types::NUMBER);
                self.b.boxed(number)
            }
            false => key,
        };
        Some((cases, self.require_int32(key), receivers.observed))
    }

    pub(super) fn require_below(&mut self, index: NodeId, length: NodeId) {
        let is_inside = self.b.compare(Condition::Below, index, length);
        self.guard(is_inside, Guess::InBounds);
    }

    /// Builds `inside` for an index below `length`. Past it, the value is `outside` if there is one.
    pub(super) fn bounded(
        &mut self,
        index: NodeId,
        length: NodeId,
        outside: Option<NodeId>,
        inside: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let Some(outside) = outside else {
            self.require_below(index, length);
            return inside(self);
        };
        let is_inside = self.b.compare(Condition::Below, index, length);
        let mut done = Label::default();
        self.b.goto_unless(is_inside, BranchHint::Likely, &mut done, &[outside]);
        let value = inside(self);
        self.b.goto(&mut done, &[value]);
        self.b.bind_value(done)
    }

    pub(super) fn require_not_negative(&mut self, index: NodeId) {
        let zero = self.b.int32(0);
        let is_index = self.b.compare(Condition::LessOrEqual, zero, index);
        self.guard(is_index, Guess::InBounds);
    }

    pub(super) fn require_no_hole(&mut self, value: NodeId) {
        let is_there = self.b.is_not(value, Value::HOLE.bits());
        self.guard(is_there, Guess::ElementKind);
    }

    pub(super) fn load_element(&mut self, receiver: NodeId, key: NodeId, slot: Slot, seen: &Receivers) -> NodeId {
        let generic = |emit: &mut Self| emit.call_cached(&natives::LOAD_KEYED, slot, &[receiver, key]);
        let misses = seen.observed.intersects(Observed::OUT_OF_BOUNDS | Observed::HOLE);
        let holes_are_plain = misses && self.cx.relies_on(Protector::NoPrototypeElements);
        let can_do = |elements| match elements {
            Elements::Dense { plain_holes, .. } | Elements::Closed { plain_holes } => {
                !misses || (plain_holes && holes_are_plain)
            }
            Elements::Separate { plain_holes, is_fast } => !misses || (is_fast && plain_holes && holes_are_plain),
            Elements::Absent => holes_are_plain,
            Elements::String => !misses,
            Elements::Typed(..) => true,
        };
        let Some((cases, index, observed)) = self.element_cases(receiver, key, seen, can_do) else {
            return generic(self);
        };
        let outside = observed.contains(Observed::OUT_OF_BOUNDS).then(|| self.b.undefined());
        let arm = |emit: &mut Self, receiver: Proved, elements| match elements {
            Elements::Dense { .. } | Elements::Closed { .. } => {
                outside.inspect(|_| emit.require_not_negative(index));
                let length = emit.dense_length(receiver, elements);
                let element =
                    emit.bounded(index, length, outside, |emit| emit.dense_element(receiver, index, observed));
                emit.pin_element(receiver.value, index, element)
            }
            Elements::Typed(element, field) => {
                let length = emit.typed_length(receiver);
                let data = emit.typed_data(receiver);
                emit.bounded(index, length, outside, |emit| {
                    let raw = emit.b.load_element(field, data, index);
                    emit.decode_element(element, raw)
                })
            }
            Elements::Separate { .. } if !misses => emit.present_separate_element(receiver, index),
            Elements::Separate { .. } | Elements::Absent => {
                let value = emit.separate_element_or_hole(receiver, index, elements != Elements::Absent);
                emit.b.or_undefined(value)
            }
            Elements::String => {
                let unit = emit.code_unit(receiver, index);
                emit.unit_string(unit)
            }
        };
        self.dispatch(receiver, cases, arm, generic)
    }

    /// The length of an array, all of whose elements are in its buffer.
    fn dense_length(&mut self, array: Proved, elements: Elements) -> NodeId {
        match elements {
            Elements::Closed { .. } => self.closed_length(array),
            _ => array.load(self.b, fields::ARRAY_LENGTH),
        }
    }

    /// Likewise, for one whose shape does not say that it is dense.
    pub(super) fn closed_length(&mut self, array: Proved) -> NodeId {
        // A sparse array has no capacity.
        let length = array.load(self.b, fields::UNSIGNED_ARRAY_LENGTH);
        let capacity = array.load(self.b, fields::ARRAY_CAPACITY);
        let is_sparse = self.b.compare(Condition::Below, capacity, length);
        let is_dense = self.b.not(is_sparse);
        self.guard(is_dense, Guess::ElementKind);
        length
    }

    /// The length of any array, which is expected to fit an int32.
    pub(super) fn int32_length(&mut self, array: Proved) -> NodeId {
        let length = array.load(self.b, fields::UNSIGNED_ARRAY_LENGTH);
        self.require_not_negative(length);
        length
    }

    /// An element below the length. One test of the array's kind, which can leave a loop, saves a test of each element.
    pub(super) fn dense_element(&mut self, array: Proved, index: NodeId, observed: Observed) -> NodeId {
        let buffer = array.load(self.b, fields::ARRAY_ELEMENTS);
        if observed.intersects(Observed::ANY_ELEMENTS | Observed::HOLEY_ELEMENTS | Observed::HOLE) {
            let value = self.b.load_element(fields::ELEMENT, buffer, index);
            if observed.contains(Observed::HOLE) {
                return self.b.or_undefined(value);
            }
            self.require_no_hole(value);
            return value;
        }
        let has_doubles = observed.contains(Observed::DOUBLE_ELEMENTS);
        let forbidden =
            layout::MAY_HOLD_NON_NUMBERS | layout::HOLEY | if has_doubles { 0 } else { layout::MAY_HOLD_DOUBLES };
        let is_wider = fields::has_flag(self.b, fields::FLAGS, array, forbidden);
        let is_as_seen = self.b.not(is_wider);
        self.guard(is_as_seen, Guess::ElementKind);
        if has_doubles {
            return self.b.load_element(fields::ELEMENT.holding(types::NUMBER), buffer, index);
        }
        let value = self.b.load_element(fields::ELEMENT, buffer, index);
        let int = self.b.custom(&UNBOX_INT32, 0, &[value]);
        self.b.boxed(int)
    }

    pub(super) fn has_element(
        &mut self,
        object: NodeId,
        key: NodeId,
        seen: &Receivers,
        generic: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let misses = seen.observed.intersects(Observed::OUT_OF_BOUNDS | Observed::HOLE);
        let holes_are_plain = misses && self.cx.relies_on(Protector::NoPrototypeElements);
        let can_do = |elements| match elements {
            Elements::Dense { plain_holes, .. } | Elements::Closed { plain_holes } => {
                !misses || (plain_holes && holes_are_plain)
            }
            Elements::Separate { plain_holes, is_fast } => !misses || (is_fast && plain_holes && holes_are_plain),
            Elements::Absent => holes_are_plain,
            _ => false,
        };
        let Some((cases, index, observed)) = self.element_cases(object, key, seen, can_do) else {
            return generic(self);
        };
        let arm = |emit: &mut Self, object: Proved, elements| {
            if !matches!(elements, Elements::Dense { .. } | Elements::Closed { .. }) {
                let value = if misses {
                    emit.separate_element_or_hole(object, index, elements != Elements::Absent)
                } else {
                    emit.present_separate_element(object, index)
                };
                let is_there = emit.b.is_not(value, Value::HOLE.bits());
                return emit.b.boxed(is_there);
            }
            let length = emit.dense_length(object, elements);
            let outside = misses.then(|| emit.b.value(false));
            outside.inspect(|_| emit.require_not_negative(index));
            emit.bounded(index, length, outside, |emit| {
                if !misses {
                    emit.dense_element(object, index, observed);
                    return emit.b.value(true);
                }
                let buffer = object.load(emit.b, fields::ARRAY_ELEMENTS);
                let value = emit.b.load_element(fields::ELEMENT, buffer, index);
                let is_there = emit.b.is_not(value, Value::HOLE.bits());
                emit.b.boxed(is_there)
            })
        };
        self.dispatch(object, cases, arm, generic)
    }

    fn typed_field(&mut self, field: Field, array: Proved) -> NodeId {
        let is_fixed = self.cx.relies_on(Protector::FixedBuffers);
        array.load(self.b, if is_fixed { field.with(FieldFlags::IMMUTABLE) } else { field })
    }

    pub(super) fn typed_length(&mut self, array: Proved) -> NodeId {
        self.typed_field(fields::TYPED_LENGTH, array)
    }

    pub(super) fn typed_data(&mut self, array: Proved) -> NodeId {
        self.typed_field(fields::TYPED_DATA, array)
    }

    pub(super) fn store_element(
        &mut self,
        how: Store,
        receiver: NodeId,
        key: NodeId,
        value: NodeId,
        seen: &Receivers,
        generic: impl Fn(&mut Self) -> NodeId,
    ) {
        let observed = seen.observed;
        let defines = how == Store::Define;
        let adds = observed.intersects(Observed::APPEND | Observed::HOLE);
        let may_add = defines || (adds && self.cx.relies_on(Protector::NoPrototypeElements));
        let can_do = |elements| match elements {
            Elements::Dense { plain_holes, grows } => {
                !observed.contains(Observed::OUT_OF_BOUNDS) && (!adds || (may_add && grows && (plain_holes || defines)))
            }
            Elements::Typed(..) => !defines,
            Elements::Separate { is_fast, .. } => is_fast,
            Elements::Closed { .. } | Elements::Absent | Elements::String => false,
        };
        let Some((cases, index, _)) = self.element_cases(receiver, key, seen, can_do) else {
            generic(self);
            return;
        };
        let arm = |emit: &mut Self, receiver, elements| {
            match elements {
                Elements::Typed(element, field) => emit.store_typed(element, field, receiver, index, value, observed),
                Elements::Separate { plain_holes, .. } => {
                    let may_add = defines || (plain_holes && emit.cx.relies_on(Protector::NoPrototypeElements));
                    emit.store_separate(receiver, index, value, may_add, &generic);
                }
                _ => {
                    let fills_holes = observed.contains(Observed::HOLE)
                        || (elements == Elements::Dense { plain_holes: true, grows: true }
                            && emit.cx.relies_on(Protector::NoPrototypeElements));
                    emit.store_dense(receiver, index, value, observed, fills_holes);
                }
            }
            Graph::NOTHING
        };
        self.dispatch(receiver, cases, arm, &generic);
    }

    /// `value`, and the element kind that it needs. An unknown value is taken to be of the kind that the site has seen.
    fn as_element(&mut self, value: NodeId, observed: Observed) -> (NodeId, NodeId) {
        let graph = &*self.b.graph;
        let (value, flags) = if graph.is_always(value, types::INT32) || !graph.can_be(value, types::NUMBER) {
            return (value, element_kind(self.b, value));
        } else if observed.contains(Observed::ANY_ELEMENTS) && !graph.is_always(value, types::NUMBER) {
            (value, layout::MAY_HOLD_DOUBLES | layout::MAY_HOLD_NON_NUMBERS)
        } else if observed.intersects(Observed::DOUBLE_ELEMENTS | Observed::ANY_ELEMENTS) {
            self.require_type(value, types::NUMBER);
            (value, layout::MAY_HOLD_DOUBLES)
        } else {
            let int = self.require_int32(value);
            (self.b.boxed(int), 0)
        };
        (value, self.b.int32(flags.into()))
    }

    /// `fills_holes`: a store into a hole is like any other, so the old element need not be looked at.
    fn store_dense(&mut self, array: Proved, index: NodeId, value: NodeId, observed: Observed, fills_holes: bool) {
        let may_append = observed.contains(Observed::APPEND);
        if let Some(start) = self.b.graph.int_constant(index).and_then(|index| usize::try_from(index).ok())
            && let Some(short) = self.short_list(array.value)
            && fills_holes
            && (may_append || start < short.length)
            && self.store_in_short_array(array, Some(start), &[value]).is_some()
        {
            return;
        }
        let (value, needed) = self.as_element(value, observed);
        let length = array.load(self.b, fields::ARRAY_LENGTH);
        if may_append {
            let is_end = self.b.compare(Condition::Equal, index, length);
            let mut ready = Label::default();
            let (at_end, elsewhere) = self.b.branch(is_end, BranchHint::None);
            self.b.resume(elsewhere);
            self.require_below(index, length);
            self.b.goto(&mut ready, &[]);
            self.b.resume(at_end);
            self.lengthen(array, length, 1);
            self.b.goto(&mut ready, &[]);
            self.b.bind(ready);
        } else {
            self.require_below(index, length);
            if !fills_holes {
                self.dense_element(array, index, observed | Observed::ANY_ELEMENTS);
            }
        }
        self.write_element(array, index, value, needed);
    }

    /// Adds `count` to the length of an array with fast elements. The caller must then write the new elements.
    pub(super) fn lengthen(&mut self, array: Proved, length: NodeId, count: usize) -> NodeId {
        let capacity = array.load(self.b, fields::ARRAY_CAPACITY);
        let last = self.b.int_with(IntOp::ExactAdd, length, count as i64 - 1);
        let has_room = self.b.compare(Condition::Less, last, capacity);
        let mut ready = Label::default();
        self.b.goto_if(has_room, BranchHint::Likely, &mut ready, &[]);
        // The runtime is not shown the array, so that it need not exist.
        let old = array.load(self.b, fields::ARRAY_ELEMENTS);
        let doubled = self.b.int(IntOp::Add, capacity, capacity);
        let wanted = self.b.int_with(IntOp::Add, doubled, count as i64);
        // Most arrays stay very short, and one that does not would be copied often on its way up.
        let is_first = self.b.compare_with(Condition::Less, capacity, FIRST_CAPACITY as u64);
        let [first, second] = [FIRST_CAPACITY, SECOND_CAPACITY].map(|least| self.b.int32(least));
        let least = self.b.select(is_first, first, second);
        let wanted = self.b.int(IntOp::Or, wanted, least);
        let new = self.b.custom(&natives::LARGER_ELEMENTS, 0, &[old, length, wanted]);
        let grew = self.b.is_not(new, 0);
        self.guard(grew, Guess::InBounds);
        self.b.store(fields::ARRAY_ELEMENTS, array.value, new);
        self.b.store(fields::ARRAY_CAPACITY, array.value, wanted);
        self.b.barrier(array.value, new, new);
        self.b.goto(&mut ready, &[]);
        self.b.bind(ready);
        let longer = self.b.int_with(IntOp::ExactAdd, length, count as i64);
        self.b.store(fields::ARRAY_LENGTH, array.value, longer);
        longer
    }

    pub(super) fn write_element(&mut self, array: Proved, index: NodeId, value: NodeId, needed: NodeId) {
        if self.b.graph.constant(needed) != Some(0) {
            let flags = array.load(self.b, fields::FLAGS);
            let widened = self.b.int(IntOp::Or, flags, needed);
            let is_same = self.b.compare(Condition::Equal, widened, flags);
            let widens = self.b.not(is_same);
            self.b.when(widens, BranchHint::Unlikely, |b| b.store(fields::FLAGS, array.value, widened));
        }
        let buffer = array.load(self.b, fields::ARRAY_ELEMENTS);
        self.b.store_element(fields::ELEMENT, buffer, index, value);
        self.barrier(array.value, value, buffer);
    }

    fn store_typed(
        &mut self,
        element: ElementType,
        field: Field,
        array: Proved,
        index: NodeId,
        value: NodeId,
        observed: Observed,
    ) {
        let is_float = field.storage.rep() == Rep::Float64;
        let expected: TypeBits = match observed.contains(Observed::ANY_ELEMENTS) {
            true => types::NUMBER | types::ODDBALL,
            false if is_float || observed.contains(Observed::DOUBLE_ELEMENTS) => types::NUMBER,
            false => types::INT32,
        };
        let raw = self.encode_element(element, value, expected);
        let length = self.typed_length(array);
        let data = self.typed_data(array);
        let outside = observed.contains(Observed::OUT_OF_BOUNDS).then_some(Graph::NOTHING);
        self.bounded(index, length, outside, |emit| {
            emit.b.store_element(field, data, index, raw);
            Graph::NOTHING
        });
    }
}
