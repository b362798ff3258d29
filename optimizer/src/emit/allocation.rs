//! Objects, arrays, closures, contexts and `arguments`, each as plain memory that escape analysis can remove.

use crate::constants::value_of;
use crate::speculation::Guess;
use fanjet_bytecode::{ArgumentsKind, ChildId, MethodKind};
use fanjet_graph::{Builder, Conversion, Field, IntOp, Layout, LayoutId, NodeId, Op, Rep, Storage};
use fanjet_runtime::{ArgumentsLayout, CellKind, ClosureCount, FeedbackCell, List, ShapeId, Value, layout};
use fanjet_typefeedback::{Slot, SlotFamily};

use super::Site;
use crate::compilation::Compilation;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives, types};

/// Larger literals and contexts are made by the runtime, whose loop is shorter than their stores.
const MAX_INLINE_VALUES: usize = 32;

const METHOD: Value = Value::int(MethodKind::Method as i32);

/// A cell under construction.
pub(super) struct Cell {
    layout: Layout,
    values: Vec<NodeId>,
}

impl Cell {
    pub fn new(
        b: &mut Builder,
        name: &'static str,
        size: usize,
        shape: ShapeId,
        kind: CellKind,
        flags: NodeId,
    ) -> Self {
        let layout = Layout {
            name,
            size: size as u32,
            fields: vec![fields::SHAPE, fields::KIND, fields::FLAGS],
            types: types::of_kind(kind),
        };
        Self { layout, values: vec![b.int32(shape.0 as i32), b.int32(kind as i32), flags] }
    }

    fn internal(b: &mut Builder, name: &'static str, kind: CellKind, first: Field, values: &[NodeId]) -> NodeId {
        let no_flags = b.int32(0);
        let mut cell = Self::new(b, name, first.offset as usize + 8 * values.len(), ShapeId(0), kind, no_flags);
        for (&value, index) in values.iter().zip(0..) {
            cell.set(first.at(index), value);
        }
        cell.allocate(b, Op::Allocate)
    }

    /// For a shape that may be known only at run time.
    pub fn set_shape(&mut self, shape: NodeId) {
        self.values[0] = shape;
    }

    pub fn set(&mut self, field: Field, value: NodeId) {
        self.layout.fields.push(field);
        self.values.push(value);
    }

    pub fn allocate(self, b: &mut Builder, op: impl FnOnce(LayoutId) -> Op) -> NodeId {
        let id = b.graph.add_layout(self.layout);
        b.add(op(id), Rep::Tagged, &self.values)
    }
}

/// An ordinary object whose first inline slots hold `values`.
pub fn new_object(cx: &Compilation, b: &mut Builder, shape: ShapeId, values: &[NodeId]) -> NodeId {
    let size = cx.shape(shape, |shape| shape.object_size());
    let no_flags = b.int32(0);
    let empty = b.value(Value::HOLE);
    let mut cell = Cell::new(b, "object", size, shape, CellKind::Object, no_flags);
    cell.set(fields::STORAGE, empty);
    for (index, offset) in (layout::OBJECT_SLOTS..size).step_by(8).enumerate() {
        cell.set(
            Field::new("property", offset, Storage::Tagged, fields::PROPERTIES),
            values.get(index).copied().unwrap_or(empty),
        );
    }
    cell.allocate(b, Op::Allocate)
}

/// Out-of-line slots that hold `values`.
pub fn new_storage(b: &mut Builder, values: &[NodeId]) -> NodeId {
    Cell::internal(b, "storage", CellKind::Storage, fields::STORAGE_SLOT, values)
}

/// Storage with no slots, for an object whose buffer holds `values`, of which the first `length` may be elements.
pub fn new_element_storage(b: &mut Builder, values: &[NodeId], length: usize) -> NodeId {
    let buffer = new_elements(b, values);
    let no_flags = b.int32(0);
    let mut storage = Cell::new(b, "storage", layout::STORAGE_SLOTS, ShapeId(0), CellKind::Storage, no_flags);
    storage.set(fields::STORAGE_ELEMENTS, buffer);
    storage.set(fields::STORAGE_LENGTH, b.int32(length as i32));
    storage.set(fields::STORAGE_CAPACITY, b.int32(values.len() as i32));
    storage.allocate(b, Op::Allocate)
}

/// One of the runtime's lists, which holds `values`.
pub fn new_list(b: &mut Builder, name: &'static str, values: &[NodeId]) -> NodeId {
    let no_flags = b.int32(0);
    let size = layout::LIST_VALUES + size_of::<Value>() * values.len();
    let mut list = Cell::new(b, name, size, ShapeId(0), CellKind::List, no_flags);
    list.set(fields::LIST_LENGTH, b.word(values.len() as u64));
    for (&value, index) in values.iter().zip(0..) {
        list.set(fields::internal("value", layout::LIST_VALUES, Storage::Tagged).at(index), value);
    }
    list.allocate(b, Op::Allocate)
}

/// A bound function with this shape and these flags, whose target and arguments are in `list`.
pub fn new_bound_function(b: &mut Builder, (shape, flags): (ShapeId, u8), cell: FeedbackCell, list: NodeId) -> NodeId {
    let flags = b.int32(flags.into());
    let mut function = Cell::new(b, "bound function", layout::FUNCTION_SIZE, shape, CellKind::Bound, flags);
    function.set(fields::STORAGE, b.value(Value::HOLE));
    function.set(fields::FUNCTION_CELL, b.value(cell));
    function.set(fields::FUNCTION_CONTEXT, list);
    function.allocate(b, Op::Allocate)
}

/// A buffer of elements that holds `values`.
pub fn new_elements(b: &mut Builder, values: &[NodeId]) -> NodeId {
    Cell::internal(b, "elements", CellKind::Elements, fields::ELEMENT, values)
}

/// The element-kind flags that an array needs in order to hold `value`, which is a hole only if it is that constant.
pub fn element_kind(b: &mut Builder, value: NodeId) -> NodeId {
    if b.graph.known_value(value) == Some(Value::HOLE) {
        return b.int32(layout::HOLEY.into());
    }
    let [is_double, is_number] = [types::DOUBLE, types::NUMBER].map(|types| b.has_type(value, types));
    let [doubles, others] = [(is_double, layout::MAY_HOLD_DOUBLES), (b.not(is_number), layout::MAY_HOLD_NON_NUMBERS)]
        .map(|(bit, flag)| {
            let bit = b.convert(Conversion::ZeroExtend, Rep::Int32, bit);
            b.int_with(IntOp::Mul, bit, flag.into())
        });
    b.int(IntOp::Or, doubles, others)
}

impl Site<'_, '_, '_> {
    pub fn create_object(&mut self, shape: ShapeId, values: &[NodeId]) -> NodeId {
        if values.len() <= MAX_INLINE_VALUES.min(self.cx.shape(shape, |shape| shape.inline_capacity())) {
            return new_object(self.cx, self.b, shape, values);
        }
        self.cx.keep_shape(shape);
        let shape = self.b.int32(shape.0 as i32);
        self.call_with_list(&natives::NEW_OBJECT, &[shape], values)
    }

    pub fn create_array(&mut self, values: &[NodeId]) -> NodeId {
        if values.len() > MAX_INLINE_VALUES {
            return self.call_with_list(&natives::NEW_ARRAY, &[], values);
        }
        let flags = self.kind_of_all(values);
        let buffer = self.buffer_of(values);
        self.array(flags, buffer)
    }

    fn kind_of_all(&mut self, values: &[NodeId]) -> NodeId {
        values.iter().fold(self.b.int32(0), |flags, &value| {
            let needed = element_kind(self.b, value);
            self.b.int(IntOp::Or, flags, needed)
        })
    }

    /// The elements pointer, length and capacity for exactly `values`.
    fn buffer_of(&mut self, values: &[NodeId]) -> [NodeId; 3] {
        let b = &mut *self.b;
        let null = b.value(Value::HOLE);
        let count = b.int32(values.len() as i32);
        [if values.is_empty() { null } else { new_elements(b, values) }, count, count]
    }

    pub(super) fn array(&mut self, flags: NodeId, buffer: [NodeId; 3]) -> NodeId {
        let shape = self.cx.vm().realm_shapes().array;
        let cell = Cell::new(self.b, "array", layout::ARRAY_SIZE, shape, CellKind::Array, flags);
        self.with_buffer(cell, buffer).allocate(self.b, Op::Allocate)
    }

    /// The realm keeps the shapes of these objects alive.
    fn with_buffer(&mut self, mut cell: Cell, buffer: [NodeId; 3]) -> Cell {
        cell.set(fields::STORAGE, self.b.value(Value::HOLE));
        let places = [fields::ARRAY_ELEMENTS, fields::ARRAY_LENGTH, fields::ARRAY_CAPACITY];
        for (field, value) in places.into_iter().zip(buffer) {
            cell.set(field, value);
        }
        cell
    }

    /// An array of a few `values`, whose `shape` has `properties` inline.
    pub(super) fn create_array_with(&mut self, shape: ShapeId, values: &[NodeId], properties: &[NodeId]) -> NodeId {
        let flags = self.kind_of_all(values);
        let buffer = self.buffer_of(values);
        let size = self.cx.shape(shape, |shape| shape.object_size());
        let cell = Cell::new(self.b, "array", size, shape, CellKind::Array, flags);
        let mut cell = self.with_buffer(cell, buffer);
        for (&value, index) in properties.iter().zip(0..) {
            cell.set(Field::new("property", layout::ARRAY_SIZE, Storage::Tagged, fields::PROPERTIES).at(index), value);
        }
        cell.allocate(self.b, Op::Allocate)
    }

    pub fn create_arguments(&mut self, kind: ArgumentsKind, values: &[NodeId], callee: NodeId) -> NodeId {
        let buffer = self.buffer_of(values);
        self.arguments_object(kind, buffer, callee)
    }

    pub(super) fn arguments_object(&mut self, kind: ArgumentsKind, buffer: [NodeId; 3], callee: NodeId) -> NodeId {
        let ArgumentsLayout { shape, flags, thrower, iterator } = self.cx.vm().arguments_layout(kind);
        let flags = self.b.int32(flags.into());
        let cell = Cell::new(self.b, "arguments", layout::ARGUMENTS_SIZE, shape, CellKind::Arguments, flags);
        let mut cell = self.with_buffer(cell, buffer);
        let [_, length, _] = buffer;
        let slots =
            [self.b.boxed(length), thrower.map_or(callee, |thrower| self.b.value(thrower)), self.b.value(iterator)];
        for (value, index) in slots.into_iter().zip(0..) {
            cell.set(Field::new("property", layout::ARRAY_SIZE, Storage::Tagged, fields::PROPERTIES).at(index), value);
        }
        if kind == ArgumentsKind::Mirroring {
            cell.set(fields::ARGUMENTS_MAP, self.b.value(Value::HOLE));
        }
        cell.allocate(self.b, Op::Allocate)
    }

    /// Gives a new mirroring `arguments` object the list by which a store finds its parameter.
    pub fn mirror_arguments(&mut self, object: NodeId, mirror: &[NodeId]) {
        let b = &mut *self.b;
        let list = new_list(b, "parameter map", mirror);
        b.store(fields::ARGUMENTS_MAP, object, list);
        b.barrier(object, list, object);
    }

    pub fn create_constant_array(&mut self, list: Value) -> NodeId {
        let constant = List::from_value(list);
        let values = constant.as_ref().map_or(&[][..], List::values);
        if values.len() > MAX_INLINE_VALUES {
            let list = self.b.value(list);
            return self.call(&natives::COPY_LIST, &[list]);
        }
        let values: Vec<NodeId> = values.iter().map(|&value| self.b.value(value)).collect();
        self.create_array(&values)
    }

    pub fn create_context(&mut self, parent: NodeId, length: u32) -> NodeId {
        if length as usize > MAX_INLINE_VALUES {
            let length = self.b.word(length.into());
            return self.call(&natives::NEW_CONTEXT, &[parent, length]);
        }
        let mut slots = vec![self.b.value(Value::HOLE); length.max(1) as usize];
        slots[0] = parent;
        Cell::internal(self.b, "context", CellKind::Context, fields::CONTEXT_SLOT, &slots)
    }

    /// For `SetFunctionName(closure, key, kind)`: guards that the key is the one that the closure's cell names it
    /// after.
    pub fn has_name_already(&mut self, operands: &[NodeId]) -> bool {
        let graph = &*self.b.graph;
        let (Op::CreateClosure(_, cell), Some(METHOD)) = (*graph.op(operands[0]), graph.known_value(operands[2]))
        else {
            return false;
        };
        let usual = FeedbackCell::from_value(value_of(cell.0))
            .and_then(FeedbackCell::name_key)
            .filter(|key| self.attempt(key.word()));
        usual
            .inspect(|key| {
                let is_usual = self.b.is(operands[1], key.word().0);
                self.guard(is_usual, Guess::Key);
            })
            .is_some()
    }

    /// Keeps the claim that all closures of `cell` share a context true of one more, which has `context`.
    fn require_common_context(&mut self, cell: FeedbackCell, context: NodeId) {
        while let Some(common) = cell.common_context().filter(|_| self.b.is_reachable()) {
            let outer = self.context_at(context, common.depth);
            let is_shared = self.b.is_value(outer, common.context.into());
            let is_new = self.b.graph.op(outer).allocates().is_some() || self.b.graph.constant(is_shared) == Some(0);
            if !is_new && self.attempt(Value::from(common.context)) {
                return self.guard(is_shared, Guess::Scope);
            }
            cell.widen_common_context(&mut self.cx.vm());
        }
    }

    pub fn create_closure(&mut self, child: ChildId, slot: Slot, context: NodeId) -> NodeId {
        let function = self.unit.function;
        let made = function.oracle.word(function.oracle.id_of(SlotFamily::Word, slot));
        let cell = match self.seen(made).and_then(|word| FeedbackCell::from_value(value_of(word.0))) {
            Some(cell) => cell,
            None if self.b.is_reachable() => function.cell.child_cell(&mut self.cx.vm(), child, slot),
            None => return context,
        };
        if cell.closure_count() != ClosureCount::Many {
            cell.allow_many_closures(&mut self.cx.vm());
        }
        self.require_common_context(cell, context);
        let (shape, flags) = cell.function_header();
        let b = &mut *self.b;
        let flags = b.int32(flags.into());
        let mut closure = Cell::new(b, "closure", layout::FUNCTION_SIZE, shape, CellKind::Closure, flags);
        closure.layout.fields.insert(0, fields::FUNCTION_CONTEXT);
        closure.values.insert(0, context);
        closure.set(fields::STORAGE, b.value(Value::HOLE));
        closure.set(fields::FUNCTION_CELL, b.value(cell));
        closure.allocate(b, |layout| Op::CreateClosure(layout, Value::from(cell).into()))
    }
}
