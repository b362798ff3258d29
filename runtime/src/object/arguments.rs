//! Arguments objects (10.4.4).
//!
//! They are laid out as arrays, with `length`, `callee` and `Symbol.iterator` in inline slots. One more word says how
//! they alias parameters.
//!
//! | Form | That word | An element is read | It is written |
//! |---|---|---|---|
//! | unmapped | zero | as an array's | as an array's |
//! | mirroring | a list: the context, the parameter count, whether they are fixed | as an array's | to both places |
//! | mapped | a list: the context, then each element's slot in it or 0 | from the context | to both places |
//!
//! A mirroring object's list ends with the index of each element that has been released from its parameter.

use fanjet_bytecode::ArgumentsKind;
use fanjet_typefeedback::ShapeId;

use super::{Array, Object, Property, PropertyDescriptor, PropertyFlags};
use crate::checkpoint::Damage;
use crate::shape::{ShapeFlags, Transition};
use crate::{CellKind, Context, JsResult, List, Place, Protector, Standard, Value, Vm, layout};

const INLINE_SLOTS: u8 = 3;
const MAP_PLACE: Place = Place::Inline(layout::ARGUMENTS_MAP as u32);

/// The parts of a new `arguments` object that do not depend on the call.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentsLayout {
    /// Its shape.
    pub shape: ShapeId,
    /// Its header's flags.
    pub flags: u8,
    /// What its `callee` slot holds instead of the function.
    pub thrower: Option<Value>,
    /// What its `Symbol.iterator` slot holds.
    pub iterator: Value,
}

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

    pub(crate) fn make_arguments_template(&mut self) -> ([ShapeId; 3], Value) {
        let thrower = self.standard(Standard::ThrowTypeError).into();
        let accessor = self.new_accessor(thrower, thrower).into();
        let strict = self.arguments_shape(CellKind::Arguments, PropertyFlags::ACCESSOR);
        let sloppy = self.arguments_shape(CellKind::Arguments, PropertyFlags::HIDDEN);
        let mirroring = self.transition(sloppy, Transition::Set(ShapeFlags::SLOW_ELEMENTS));
        ([strict, sloppy, mirroring], accessor)
    }

    /// What a new `arguments` object is made of.
    pub fn arguments_layout(&mut self, kind: ArgumentsKind) -> ArgumentsLayout {
        let (shapes, thrower) = self.arguments_template();
        let slow = if kind == ArgumentsKind::Mirroring { layout::SLOW_ELEMENTS } else { 0 };
        ArgumentsLayout {
            shape: shapes[kind as usize],
            flags: layout::ARGUMENT_KINDS | slow,
            thrower: (kind == ArgumentsKind::Strict).then_some(thrower),
            iterator: self.standard(Standard::ArrayValues).into(),
        }
    }

    /// CreateUnmappedArgumentsObject (10.4.4.6), or the start of CreateMappedArgumentsObject (10.4.4.7).
    pub(crate) fn new_arguments(&mut self, kind: ArgumentsKind, values: &[Value], callee: Value) -> Object {
        let ArgumentsLayout { shape, flags, thrower, iterator } = self.arguments_layout(kind);
        let object = self.allocate_object(layout::ARGUMENTS_SIZE, CellKind::Arguments, shape, flags);
        let slots = [values.len().into(), thrower.unwrap_or(callee), iterator];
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

    /// Gives a new mirroring object its `mirror`: the context, the number of parameters and whether they are fixed.
    pub(crate) fn mirror_arguments(self, vm: &mut Vm, mirror: &[Value]) {
        assert!(self.kind() == CellKind::Arguments);
        let mirror = vm.new_list(mirror);
        self.store(vm, MAP_PLACE, mirror.into());
    }

    /// Whether a store to an element may have to reach a parameter.
    pub(super) fn aliases_parameters(self) -> bool {
        matches!(self.kind(), CellKind::Arguments | CellKind::MappedArguments) && !self.slot(MAP_PLACE).get().is_hole()
    }

    /// Passes `property`, which is about to be element `index`, on to the parameter that it mirrors, if any. These are
    /// the steps of 10.4.4.2 that concern the map.
    pub(super) fn mirror_element(self, vm: &mut Vm, index: u32, property: Property) {
        if self.kind() != CellKind::Arguments {
            return;
        }
        let Some(mirror) = List::from_value(self.slot(MAP_PLACE).get()) else { return };
        let &[context, count, are_fixed, ref released @ ..] = mirror.values() else { return };
        let position = Value::from(index);
        let is_parameter = count.as_int().is_some_and(|count| index < count as u32);
        if !is_parameter || released.contains(&position) {
            return;
        }
        // An element that was never passed, or has been deleted, mirrors nothing.
        let is_present = self.element(vm, index).is_some();
        let slot = index as usize + 1;
        if let Some(context) = Context::from_value(context)
            && is_present
            && property.accessor().is_none()
            && context.get(slot) != property.value
        {
            if are_fixed == Value::TRUE {
                vm.break_protector(Protector::FixedParameters);
            }
            context.set(vm, slot, property.value);
        }
        if !is_present || !property.is_writable() {
            vm.note_irreversible(self, Damage::SlowElements);
            let length = mirror.values().len();
            let longer = vm.list_with_room(mirror.values(), length + 1);
            longer.set(vm, length, position);
            self.store(vm, MAP_PLACE, longer.into());
        }
    }

    /// Gives element `index` of a mirroring object the `value` that its parameter has just been assigned, unless it has
    /// been released from that.
    pub(crate) fn mirror_assignment(self, vm: &mut Vm, index: u32, value: Value) -> JsResult<()> {
        let Some(mirror) = List::from_value(self.slot(MAP_PLACE).get()) else { return Ok(()) };
        let is_released = mirror.values()[layout::MIRROR_LENGTH..].contains(&index.into());
        match self.element(vm, index) {
            // Freezing releases all elements, with no note in the list.
            Some(old) if old.is_writable() && !is_released => {
                self.put_element(vm, index, Property::new(value, old.flags))
            }
            _ => Ok(()),
        }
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
