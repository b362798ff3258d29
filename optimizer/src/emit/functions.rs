//! `bind` and `length` of closures, nearly all of which have only the properties that they were made with.

use fanjet_graph::{Field, FieldFlags, NodeId, Op, Storage, likely_field, likely_value};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{BoundList, CellKind, FeedbackCell, PropertyKey, ShapeId, Value, layout};

use super::Site;
use super::allocation::{new_bound_function, new_list};
use crate::claims::Proved;
use crate::constants::value_of;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{claims, fields, types};

/// A function with more arguments than this is bound by the runtime.
const MAX_BOUND_ARGUMENTS: usize = 8;

/// A word of a bound function's list, which never changes.
const BOUND_LENGTH: Field = fields::LIST_LENGTH.with(FieldFlags::IMMUTABLE);
const BOUND_VALUE: Field =
    fields::internal("value", layout::LIST_VALUES, Storage::Tagged).with(FieldFlags::IMMUTABLE).holding(types::VALUE);

impl Site<'_, '_, '_> {
    /// Guards that `value` is such a closure of the function that the graph suggests, and gives that function's cell.
    fn require_pristine_closure(&mut self, value: NodeId) -> Option<FeedbackCell> {
        let likely = likely_value(self.b.graph, value);
        let cell = match *self.b.graph.op(likely) {
            Op::CreateClosure(_, cell) => FeedbackCell::from_value(value_of(cell.0))?,
            _ => self.b.graph.known_value(likely)?.as_function().filter(|it| it.code().is_some())?.cell(),
        };
        let (shape, _) = cell.function_header();
        let is_pristine = self.shapes_here(value, None)?[..] == [shape];
        let is_built_in = cell.builtin().is_some();
        if !is_pristine || is_built_in || !self.attempt((shape, Guess::Target)) {
            return None;
        }
        let closure = self.require_shape(value, shape);
        let family =
            Proved::here(self.b, closure.value).follow(self.b, fields::FUNCTION_CELL).load(self.b, fields::CELL_FAMILY);
        let is_of_family = self.b.is_value(family, cell.family().into());
        self.guard(is_of_family, Guess::Target);
        Some(cell)
    }

    /// Guards that a constant closure with properties of its own still has the `length` and `name` that it was made
    /// with. Gives its shape and its header's flags.
    fn require_first_length_and_name(&mut self, value: NodeId) -> Option<(ShapeId, u8)> {
        let closure = self.b.graph.known_value(value)?.as_function().filter(|it| it.code().is_some())?;
        if closure.is_pristine(&self.cx.vm()) {
            return None;
        }
        let shape = closure.shape();
        let (length, name) = closure.initial_length_and_name(&mut self.cx.vm());
        let names = self.cx.vm().names;
        let plan = |key: PropertyKey| {
            closure.named_property(&mut self.cx.vm(), key)?;
            self.cx.plan(|vm| vm.plan_load(shape, key))
        };
        let properties = [(names.length, plan(names.length)?, length), (names.name, plan(names.name)?, name.into())];
        if !self.attempt("the length and name of a function") {
            return None;
        }
        let object = self.require_shape(value, shape);
        for (key, plan, first) in properties {
            let actual = match plan {
                LoadPlan::Own(place) => self.load_slot(object, place, key),
                LoadPlan::Constant(constant) => self.b.value(constant),
                _ => return None,
            };
            let is_first = self.b.is_value(actual, first);
            self.guard(is_first, Guess::Target);
        }
        Some((shape, closure.cell().function_header().1))
    }

    pub(super) fn function_length(&mut self, function: NodeId) -> Option<NodeId> {
        let length = self.require_pristine_closure(function)?.code()?.length;
        Some(self.b.value(i32::from(length)))
    }

    /// `Function.prototype.bind` (20.2.3.2)
    pub(super) fn bind(&mut self, target: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        if arguments.len() > MAX_BOUND_ARGUMENTS + 1 {
            return None;
        }
        let (target_shape, target_flags) = match self.require_pristine_closure(target) {
            Some(cell) => cell.function_header(),
            None => self.require_first_length_and_name(target)?,
        };
        let (shape, cell) = self.cx.vm().bound_function_header(target_shape);
        self.cx.keep_shape(shape);
        let mut values = vec![self.b.value(Value::HOLE); BoundList::FIRST_ARGUMENT];
        values[BoundList::TARGET] = target;
        values[BoundList::THIS] = arguments.first().copied().unwrap_or_else(|| self.b.undefined());
        values.extend(arguments.iter().skip(1));
        let list = new_list(self.b, "bound arguments", &values);
        Some(new_bound_function(self.b, (shape, target_flags & layout::CONSTRUCTOR), cell, list))
    }

    /// The target, the receiver and the leading arguments of a bound function that this graph makes.
    pub(super) fn bound_parts(&mut self, function: NodeId) -> Option<(NodeId, NodeId, Vec<NodeId>)> {
        let graph = &*self.b.graph;
        if graph.constant(likely_field(graph, function, &fields::KIND)?)? != CellKind::Bound as u64 {
            return None;
        }
        let length = graph.constant(likely_field(
            graph,
            likely_field(graph, function, &fields::FUNCTION_CONTEXT)?,
            &BOUND_LENGTH,
        )?)?;
        if !self.attempt(CellKind::Bound as u8) {
            return None;
        }
        self.require_type(function, types::CALLABLE);
        let kind = self.proved(&claims::CALLABLE, function).load(self.b, fields::KIND);
        let is_bound = self.b.is(kind, CellKind::Bound as u64);
        self.guard(is_bound, Guess::Target);
        let list = self.b.load(fields::FUNCTION_CONTEXT.holding(types::INTERNAL), function);
        let actual = self.b.load(BOUND_LENGTH, list);
        let is_as_made = self.b.is(actual, length);
        self.guard(is_as_made, Guess::Target);
        let mut part = |index: usize| self.b.load(BOUND_VALUE.at(index as u32), list);
        let target = part(BoundList::TARGET);
        let this = part(BoundList::THIS);
        Some((target, this, (BoundList::FIRST_ARGUMENT..length as usize).map(part).collect()))
    }
}
