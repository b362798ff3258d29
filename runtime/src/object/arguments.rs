//! Arguments objects (10.4.4).
//!
//! They are laid out as arrays, with `length`, `callee` and `Symbol.iterator` in inline slots. A mapped one has one
//! more word: a list of its function's context, and then each element's slot in it, or 0.

use fanjet_typefeedback::ShapeId;

use super::{Array, Object, Property, PropertyDescriptor, PropertyFlags};
use crate::shape::Transition;
use crate::{CellKind, Context, Function, JsResult, List, Place, Standard, Value, Vm, layout};

const INLINE_SLOTS: u8 = 3;
const MAP_PLACE: Place = Place::Inline((layout::ARGUMENTS_SIZE - size_of::<Value>()) as u32);

impl Vm {
    fn arguments_shape(&mut self, kind: CellKind, callee: PropertyFlags) -> ShapeId {
        let prototype = self.standard(Standard::ObjectPrototype);
        let root = self.root_shape(Some(prototype), kind, INLINE_SLOTS);
        let names = self.names;
        let hidden = PropertyFlags::HIDDEN;
        [(names.length, hidden), (names.callee, callee), (self.symbols.iterator, hidden)]
            .into_iter()
            .fold(root, |shape, (key, flags)| self.transition(shape, Transition::Add(key, flags)))
    }

    pub(crate) fn make_arguments_template(&mut self) -> ([ShapeId; 2], Value) {
        let thrower = self.standard(Standard::ThrowTypeError).into();
        let accessor = self.new_accessor(thrower, thrower).into();
        let shapes = [PropertyFlags::ACCESSOR, PropertyFlags::HIDDEN];
        (shapes.map(|callee| self.arguments_shape(CellKind::Arguments, callee)), accessor)
    }

    /// The shape of a new `arguments` object, and what its `callee` and `Symbol.iterator` slots hold. A sloppy one
    /// holds its function instead of the first.
    pub fn arguments_layout(&mut self, sloppy: bool) -> (ShapeId, [Value; 2]) {
        let (shapes, thrower) = self.arguments_template();
        (shapes[usize::from(sloppy)], [thrower, self.standard(Standard::ArrayValues).into()])
    }

    /// CreateUnmappedArgumentsObject (10.4.4.6). With a `callee`, it is a sloppy function's.
    pub fn new_arguments(&mut self, values: &[Value], callee: Option<Function>) -> Object {
        let (shape, [thrower, iterator]) = self.arguments_layout(callee.is_some());
        let object = self.allocate_object(layout::ARGUMENTS_SIZE, CellKind::Arguments, shape, layout::ARGUMENT_KINDS);
        let slots = [values.len().into(), callee.map_or(thrower, Value::from), iterator];
        for (index, value) in slots.into_iter().enumerate() {
            object.slot(Place::Inline((layout::ARRAY_SIZE + index * size_of::<Value>()) as u32)).set(value);
        }
        Array(object).initialize(self, values);
        object
    }

    /// The array of a rest parameter.
    pub(crate) fn new_rest(&mut self, values: &[Value]) -> Array {
        let array = self.new_array_from(values);
        array.note_kinds(layout::ARGUMENT_KINDS);
        array
    }

    /// A buffer with `values` for native code to put in a new array or `arguments` object, or a hole if there are none.
    #[inline]
    pub fn new_argument_buffer(&mut self, values: &[Value]) -> Value {
        if values.is_empty() {
            return Value::HOLE;
        }
        let buffer = self.allocate(layout::ELEMENTS_VALUES + size_of_val(values), CellKind::Elements, 0);
        let first = (buffer.address() + layout::ELEMENTS_VALUES) as *mut Value;
        // SAFETY: the cell is new, and has room for the values after its header.
        unsafe { first.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        Value::from_cell(buffer)
    }
}

impl Object {
    /// Turns a new sloppy `arguments` object into a mapped one. `map` is the context, and then for each parameter
    /// its slot there as an int32, or 0 if it has none.
    pub(crate) fn map_arguments(self, vm: &mut Vm, map: &[Value]) {
        assert!(self.kind() == CellKind::Arguments);
        let map = vm.new_list(&map[..map.len().min(Array(self).len() as usize + 1)]);
        self.store(vm, MAP_PLACE, map.into());
        let shape = vm.arguments_shape(CellKind::MappedArguments, PropertyFlags::HIDDEN);
        self.move_to_shape(vm, shape);
        self.0.header().kind.set(CellKind::MappedArguments as u8);
        self.slow_down_elements(vm, 0);
    }

    fn parameter_map(self) -> Option<List> {
        (self.kind() == CellKind::MappedArguments).then(|| List::from_value(self.slot(MAP_PLACE).get()))?
    }

    /// The variable that element `index` is an alias of.
    fn mapping(self, index: u32) -> Option<(Context, usize)> {
        let map = self.parameter_map()?;
        let map = map.values();
        let slot = map.get(index as usize + 1)?.as_int().filter(|&slot| slot != 0)?;
        Some((Context::from_value(map[0])?, slot as usize))
    }

    pub(super) fn unmap_argument(self, vm: &mut Vm, index: u32) {
        if let Some(map) = self.parameter_map()
            && self.mapping(index).is_some()
        {
            map.set(vm, index as usize + 1, Value::int(0));
        }
    }

    /// \[\[GetOwnProperty]] (10.4.4.1)
    pub(super) fn mapped_argument(self, vm: &Vm, index: u32) -> Option<Property> {
        let property = self.element(vm, index)?;
        Some(self.mapping(index).map_or(property, |(context, slot)| Property::new(context.get(slot), property.flags)))
    }

    /// \[\[DefineOwnProperty]] (10.4.4.2)
    pub(super) fn define_argument(self, vm: &mut Vm, index: u32, descriptor: PropertyDescriptor) -> JsResult<bool> {
        let current = self.mapped_argument(vm, index);
        if !self.ordinary_define(vm, crate::PropertyKey::from_index(index), current, descriptor)? {
            return Ok(false);
        }
        if let (Some((context, slot)), Some(value)) = (self.mapping(index), descriptor.value) {
            context.set(vm, slot, value);
        }
        if descriptor.is_accessor() || descriptor.writable == Some(false) {
            self.unmap_argument(vm, index);
        }
        Ok(true)
    }
}
