//! Callable objects.

mod bound;
mod call;
mod call_tree;
mod cell;
mod common_context;
mod context;
mod intrinsic;
mod lazy;
mod linked;
mod list_intrinsics;
mod native;
mod self_hosted;
mod spread;

use std::cell::Cell;
use std::sync::Arc;

use fanjet_bytecode::{Flavor, FunctionCode, FunctionKind};
use fanjet_typefeedback::ShapeId;

pub use self::bound::BoundList;
pub use self::call::{Entry, MAX_ARGUMENTS};
pub(crate) use self::cell::CellFields;
use self::cell::CellSource;
pub use self::cell::{ClosureCount, FeedbackCell};
pub use self::common_context::CommonContext;
pub use self::context::Context;
pub(crate) use self::context::ContextCell;
pub use self::intrinsic::{Intrinsic, OwnKeys, StringIntrinsic};
pub(crate) use self::lazy::EarlyProperty;
pub use self::linked::Linked;
pub use self::list_intrinsics::{ArrayMethod, CollectionMethod, Traversal};
pub(crate) use self::native::NativeFn;
pub use self::native::{Args, Builtin, NativeBody};
pub(crate) use self::native::{enter_native, native_entry};
use crate::cell::object_handle;
use crate::object::ObjectCell;
use crate::shape::{ShapeFlags, Transition};
use crate::{
    CellKind, JsResult, JsString, Object, Place, PropertyFlags, PropertyKey, Realm, Standard, Value, Vm, layout,
};

/// `new` may be applied to the function.
pub const CONSTRUCTOR: u8 = 1;
/// A constructor with bytecode whose caller allocates `this`.
pub const BASE_CONSTRUCTOR: u8 = 2;
/// The function's `prototype` property is a data property at [`PROTOTYPE_PLACE`].
const PROTOTYPE_IN_PLACE: u8 = 4;
/// The third out-of-line slot, after `length` and `name`.
const PROTOTYPE_PLACE: Place = Place::OutOfLine((layout::STORAGE_SLOTS + 2 * size_of::<Value>()) as u32);

#[repr(C)]
pub(crate) struct FunctionCell {
    object: ObjectCell,
    pub(crate) cell: Cell<Option<FeedbackCell>>,
    pub(crate) context: Cell<Value>,
}

object_handle! {
    /// Any callable object: a closure, a native or bound function, or a callable proxy.
    pub Function => FunctionCell
}

impl Function {
    /// What it shares with the other functions made at the same place.
    #[inline(always)]
    pub fn cell(self) -> FeedbackCell {
        // SAFETY: a callable object gets its cell before anything else can see it.
        unsafe { self.fields().cell.get().unwrap_unchecked() }
    }

    /// The context that a closure closed over, or what a native function captured.
    #[inline(always)]
    pub fn context(self) -> Value {
        self.fields().context.get()
    }

    /// The bytecode, if it has any.
    #[inline]
    pub fn code(&self) -> Option<&Arc<FunctionCode>> {
        self.cell().fields().code.as_ref()
    }

    /// What an optimizer knows it as.
    #[inline]
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.cell().builtin()?.intrinsic
    }

    /// Whether this is a built-in written in JavaScript.
    #[inline]
    pub fn is_self_hosted(self) -> bool {
        self.kind() == CellKind::Closure && self.cell().builtin().is_some()
    }

    /// IsConstructor (7.2.4)
    #[inline(always)]
    pub fn is_constructor(self) -> bool {
        self.flags() & CONSTRUCTOR != 0
    }

    /// Whether `new` allocates `this` before it enters the function.
    #[inline(always)]
    pub fn is_base_constructor(self) -> bool {
        self.flags() & BASE_CONSTRUCTOR != 0
    }

    /// GetFunctionRealm (7.3.24)
    pub fn realm(mut self, vm: &mut Vm) -> JsResult<Realm> {
        loop {
            let target = match (self.bound_parts(), self.as_proxy()) {
                (Some((target, ..)), _) => Some(target),
                (_, Some(proxy)) => proxy.parts(vm, "getFunctionRealm")?.0.as_function(),
                _ => None,
            };
            match target {
                Some(target) => self = target,
                None => return Ok(self.cell().realm()),
            }
        }
    }

    /// The `prototype` property, if it can be read without a lookup.
    #[inline(always)]
    pub(crate) fn prototype_in_place(self) -> Option<Value> {
        (self.flags() & PROTOTYPE_IN_PLACE != 0).then(|| self.slot(PROTOTYPE_PLACE).get())
    }

    /// Gives a class or a built-in constructor its read-only `prototype`.
    pub fn set_class_prototype(self, vm: &mut Vm, prototype: Object) {
        self.insert(vm, vm.names.prototype, prototype, PropertyFlags::empty());
        self.note_prototype_place(vm);
    }

    fn note_prototype_place(self, vm: &Vm) {
        let shape = &vm.shapes[self.shape()];
        if shape.find(vm.names.prototype).is_some_and(|(index, _)| shape.place(index) == PROTOTYPE_PLACE) {
            self.set_flags(self.flags() | PROTOTYPE_IN_PLACE);
        }
    }

    /// SetFunctionName (10.2.9). `prefix` is empty, or like `"get "`.
    pub fn set_name(self, vm: &mut Vm, key: PropertyKey, prefix: &str) -> JsResult<()> {
        if !(prefix.is_empty() && self.is_pristine(vm) && self.cell().share_name(vm, key)) {
            let name = name_for(vm, key, prefix)?;
            self.insert(vm, vm.names.name, name, PropertyFlags::CONFIGURABLE);
        }
        Ok(())
    }

    /// The `length` and `name` that the function was made with.
    pub fn initial_length_and_name(self, vm: &mut Vm) -> (Value, JsString) {
        match (self.cell().builtin(), self.code(), self.bound_length_and_name(vm)) {
            (Some(builtin), ..) => (Value::int(builtin.length.into()), vm.atom(builtin.name)),
            (_, Some(code), _) => {
                let computed = self.cell().name_key().and_then(|key| name_for(vm, key, "").ok());
                (Value::int(code.length.into()), computed.unwrap_or_else(|| vm.atom_from_text(&code.name)))
            }
            (.., bound) => bound.unwrap_or((Value::int(0), vm.empty_string())),
        }
    }
}

fn name_for(vm: &mut Vm, key: PropertyKey, prefix: &str) -> JsResult<JsString> {
    let mut name = crate::StringBuilder::new();
    name.push_str(prefix);
    let (text, brackets) = match key.as_symbol() {
        Some(symbol) => (symbol.description(), !symbol.is_private()),
        None => (key.to_value(vm).as_string(), false),
    };
    if let Some(text) = text {
        name.push_str(if brackets { "[" } else { "" });
        name.push_string(vm, text)?;
        name.push_str(if brackets { "]" } else { "" });
    }
    name.finish(vm)
}

impl Object {
    /// The callable object that this is.
    #[inline(always)]
    pub fn as_function(self) -> Option<Function> {
        (self.kind() >= CellKind::FIRST_CALLABLE).then_some(Function(self))
    }

    /// Notes that this object's slots are about to move.
    pub(crate) fn forget_prototype_slot(self) {
        if self.as_function().is_some() {
            self.set_flags(self.flags() & !PROTOTYPE_IN_PLACE);
        }
    }
}

impl Vm {
    /// Whether `key` is one that a function makes on demand.
    #[inline]
    pub(crate) fn is_lazy_function_key(&self, key: PropertyKey) -> bool {
        key == self.names.prototype || key == self.names.name || key == self.names.length
    }

    fn lazy_function_shape(&mut self, prototype: Standard, kind: CellKind) -> ShapeId {
        // `Function.prototype` is itself a function, and is made before any other.
        let first = self.standard_if_made(Standard::FunctionPrototype).is_none();
        let prototype = self.standard(if first { Standard::ObjectPrototype } else { prototype });
        self.lazy_shape(Some(prototype), kind)
    }

    fn lazy_shape(&mut self, prototype: Option<Object>, kind: CellKind) -> ShapeId {
        let root = self.root_shape(prototype, kind, 0);
        self.transition(root, Transition::Set(ShapeFlags::LAZY_FUNCTION))
    }

    /// The cell for one place that makes closures of `code`, in the current realm.
    pub(crate) fn new_feedback_cell(&mut self, code: Arc<FunctionCode>) -> FeedbackCell {
        let prototype = match code.flavor {
            Flavor::Plain => Standard::FunctionPrototype,
            Flavor::Generator => Standard::GeneratorFunctionPrototype,
            Flavor::Async => Standard::AsyncFunctionPrototype,
            Flavor::AsyncGenerator => Standard::AsyncGeneratorFunctionPrototype,
        };
        let function_flags = match code.kind {
            FunctionKind::DerivedConstructor => CONSTRUCTOR,
            _ if code.is_constructor() => CONSTRUCTOR | BASE_CONSTRUCTOR,
            _ => 0,
        };
        let function_shape = self.lazy_function_shape(prototype, CellKind::Closure);
        let entry = crate::interpreter::entry as Entry;
        let realm = self.realm;
        let code = Some(code);
        self.allocate_cell(CellSource { entry, realm, function_shape, function_flags, builtin: None, code }, None)
    }

    /// A function of `cell` that closes over `context`.
    #[inline]
    pub(crate) fn new_closure(&mut self, cell: FeedbackCell, context: Value) -> Function {
        let kind = if cell.code().is_some() { CellKind::Closure } else { CellKind::Native };
        let header = (kind, cell.fields().function_shape, cell.fields().function_flags);
        let function = self.allocate_function(header, cell, context);
        cell.note_context(self, context);
        if cell.closure_count() != ClosureCount::Many {
            cell.count_closure(self, function);
        }
        function
    }

    #[inline]
    fn allocate_function(&mut self, header: (CellKind, ShapeId, u8), cell: FeedbackCell, context: Value) -> Function {
        let (kind, shape, flags) = header;
        let function = Function(self.allocate_object(size_of::<FunctionCell>(), kind, shape, flags));
        function.fields().cell.set(Some(cell));
        function.fields().context.set(context);
        function
    }

    /// Gives the closure `function` a cell of its own, so that it can have its own feedback and code.
    pub fn specialize_closure(&mut self, function: Function) -> FeedbackCell {
        let cell = self.new_relative(function.cell().family());
        cell.count_closure(self, function);
        function.fields().cell.set(Some(cell));
        self.write_barrier(function.0.0);
        cell
    }

    /// A copy of the self-hosted built-in `function` with feedback of its own.
    pub(crate) fn clone_builtin(&mut self, function: Function) -> Function {
        let cell = self.allocate_cell(function.cell().source(), None);
        self.new_closure(cell, function.context())
    }
}
