//! Functions written in Rust, and the static descriptions of built-ins.

use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, ScriptFunction};

use super::cell::CellSource;
use super::{CONSTRUCTOR, Entry, Function, Intrinsic};
use crate::abi::{Audit, Effects, RuntimeCall, spilled};
use crate::{CellKind, FeedbackCell, JsResult, Throw, Value, Vm, interpreter};

/// The body of a native function.
pub(crate) type NativeFn = fn(&mut Vm, &Args<'_>) -> JsResult<Value>;

/// The body of a built-in: a function item, or a closure that captures nothing. Its type alone says what it does, so
/// each gets an [`Entry`] of its own, with the body in line.
pub trait NativeBody: Fn(&mut Vm, &Args<'_>) -> JsResult<Value> + Copy {}

impl<F: Fn(&mut Vm, &Args<'_>) -> JsResult<Value> + Copy> NativeBody for F {}

/// What a native function was called with.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// The function itself.
    pub callee: Function,
    /// The receiver, unconverted. Undefined under `new`.
    pub this: Value,
    /// `new.target`, which is undefined in a call.
    pub new_target: Value,
    /// The arguments.
    pub values: &'a [Value],
}

impl<'a> Args<'a> {
    /// The argument at `index`, or `undefined`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.values.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from `index` on.
    #[inline]
    pub fn rest(&self, index: usize) -> &'a [Value] {
        self.values.get(index..).unwrap_or_default()
    }

    /// The number of arguments.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no arguments.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value that [`Vm::new_native_closure`] was given.
    #[inline]
    pub fn captured(&self) -> Value {
        self.callee.context()
    }

    /// Makes the same call of `entry`, which is the callee's own.
    fn pass_to(&self, vm: &mut Vm, entry: Entry) -> JsResult<Value> {
        // SAFETY: these are the arguments that another entry of the callee was given.
        let result =
            unsafe { entry(vm, self.callee.into(), self.this, self.new_target, self.len(), self.values.as_ptr()) };
        if result == Value::EXCEPTION { Err(Throw) } else { Ok(result) }
    }

    /// Throws unless the function was called with `new`.
    pub fn require_new(&self, vm: &mut Vm) -> JsResult<()> {
        if self.new_target.is_undefined() {
            let name = self.callee.cell().builtin().map_or("", |builtin| builtin.name);
            return Err(vm.type_error(format!("Constructor {name} requires 'new'")));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Body {
    Native(Entry),
    Script(&'static ScriptFunction),
}

/// A built-in function.
#[derive(Clone, Copy)]
pub struct Builtin {
    /// Its `name` property.
    pub name: &'static str,
    /// Its `length` property.
    pub length: u8,
    /// What an optimizer knows it as.
    pub intrinsic: Option<Intrinsic>,
    /// The most that a call of it does.
    pub effects: Effects,
    /// Typed forms of it, which native code may call instead; see [`Self::direct`].
    pub direct_forms: &'static [&'static RuntimeCall],
    /// Likewise for `new`; see [`Self::direct_new`].
    pub construct_forms: &'static [&'static RuntimeCall],
    body: Body,
    flags: u8,
}

impl Builtin {
    const fn with_body(name: &'static str, length: u8, body: Body) -> Self {
        Self {
            name,
            length,
            intrinsic: None,
            effects: Effects::ANYTHING,
            direct_forms: &[],
            construct_forms: &[],
            body,
            flags: 0,
        }
    }

    /// A function that is no constructor.
    pub const fn new<F: NativeBody>(name: &'static str, length: u8, _body: F) -> Self {
        const { assert!(size_of::<F>() == 0, "a built-in's body must be a function item, or capture nothing") };
        Self::with_body(name, length, Body::Native(enter_builtin::<F>))
    }

    /// A function that `new` can be applied to.
    pub const fn constructor(name: &'static str, length: u8, body: impl NativeBody) -> Self {
        Self { flags: CONSTRUCTOR, ..Self::new(name, length, body) }
    }

    /// A function written in JavaScript. `$name` in it is one of the instructions that [`fanjet_bytecode::compile_self_hosted`]
    /// lists, or else the member `name` of [`Standard::Helpers`](crate::Standard::Helpers).
    pub const fn script(name: &'static str, length: u8, function: &'static ScriptFunction) -> Self {
        Self::with_body(name, length, Body::Script(function))
    }

    /// The same function, known to optimizers as `intrinsic`.
    pub const fn intrinsic(self, intrinsic: Intrinsic) -> Self {
        Self { intrinsic: Some(intrinsic), ..self }
    }

    /// The same function, with forms that native code calls with unboxed operands and declared effects.
    ///
    /// Each takes the receiver and then the arguments, and does what a call with those does. The optimizer picks the
    /// first whose parameters can fit, and guards them. Parameters that take any value may be left over, and get
    /// `undefined`. A form that gives an `Option` declines with `None`, before it has had any effect.
    pub const fn direct(self, direct_forms: &'static [&'static RuntimeCall]) -> Self {
        Self { direct_forms, ..self }
    }

    /// The same constructor, with [forms](Self::direct) of `new` on itself. Each takes it in place of a receiver.
    pub const fn direct_new(self, construct_forms: &'static [&'static RuntimeCall]) -> Self {
        Self { construct_forms, ..self }
    }

    /// Its bytecode, if it is written in JavaScript.
    ///
    /// # Panics
    /// If that has a syntax error.
    pub fn compile(&self) -> Option<Arc<FunctionCode>> {
        let Body::Script(function) = self.body else { return None };
        Some(super::self_hosted::bytecode(self.name, function))
    }
}

/// Turns the machine-level arguments of an [`Entry`] into a call of `body`.
///
/// # Safety
/// The arguments follow the calling convention.
#[inline(always)]
pub(crate) unsafe fn enter_native(
    vm: *mut Vm,
    [callee, this, new_target]: [Value; 3],
    count: usize,
    values: *const Value,
    body: impl FnOnce(&mut Vm, &Args<'_>) -> JsResult<Value>,
) -> Value {
    // SAFETY: by the convention, `vm` is the running engine, `callee` is callable, and `values` has `count` values.
    let (vm, callee, values) = unsafe { (&mut *vm, callee.as_function().unwrap_unchecked(), spilled(count, values)) };
    let args = Args { callee, this, new_target, values };
    vm.or_exception(|vm| vm.check_stack().and_then(|()| body(vm, &args)).unwrap_or(Value::EXCEPTION))
}

/// Declares an [`Entry`] that runs a [`NativeFn`].
macro_rules! native_entry {
    ($body:expr) => {{
        unsafe extern "C" fn entry(
            vm: *mut $crate::Vm,
            callee: $crate::Value,
            this: $crate::Value,
            new_target: $crate::Value,
            count: usize,
            values: *const $crate::Value,
        ) -> $crate::Value {
            let body: $crate::function::NativeFn = $body;
            // SAFETY: an entry's caller follows the calling convention.
            unsafe { $crate::function::enter_native(vm, [callee, this, new_target], count, values, body) }
        }
        entry as $crate::Entry
    }};
}
pub(crate) use native_entry;

/// # Safety
/// The arguments follow the calling convention, and `F` has no bytes.
unsafe extern "C" fn enter_builtin<F: NativeBody>(
    vm: *mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    values: *const Value,
) -> Value {
    // SAFETY: `Builtin::new` was given an `F`, which can be copied and has no bytes.
    let body: F = unsafe { std::mem::zeroed() };
    let in_its_realm = |vm: &mut Vm, args: &Args<'_>| vm.in_realm(args.callee.cell().realm(), |vm| body(vm, args));
    // SAFETY: the caller's promise.
    unsafe { enter_native(vm, [callee, this, new_target], count, values, in_its_realm) }
}

fn audit_builtin(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let builtin = args.callee.cell().builtin().expect("only built-ins have this entry");
    let Body::Native(entry) = builtin.body else { unreachable!("only native built-ins have this entry") };
    let operands = std::iter::once(args.this).chain(args.values.iter().copied());
    let audit = Audit::begin(vm, builtin.name, builtin.effects, operands);
    let result = args.pass_to(vm, entry);
    audit.end(vm);
    result
}

fn profile_builtin(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let builtin = args.callee.cell().builtin().expect("only built-ins have this entry");
    let entry = vm.native_entry_of(builtin).expect("only native built-ins have this entry");
    vm.profile_builtin(args, |vm| args.pass_to(vm, entry))
}

const PROFILED_ENTRY: Entry = native_entry!(profile_builtin);

impl FeedbackCell {
    /// Has a profile hear of each call, if this is a built-in that is written in Rust.
    pub(crate) fn enter_through_profile(self) {
        if self.builtin().is_some_and(|builtin| matches!(builtin.body, Body::Native(_))) {
            // SAFETY: it runs that built-in.
            unsafe { self.set_entry(PROFILED_ENTRY) };
        }
    }
}

impl Vm {
    /// A function for `builtin` in the current realm.
    pub fn new_builtin(&mut self, builtin: &'static Builtin) -> Function {
        let cell = self.builtin_cell(builtin);
        self.new_closure(cell, Value::UNDEFINED)
    }

    /// A function for `builtin` that can read `captured` through [`Args::captured`]. To capture several values, or
    /// to change them, pass a [`Gc`](crate::Gc) or a [`List`](crate::List).
    pub fn new_native_closure(&mut self, builtin: &'static Builtin, captured: impl Into<Value>) -> Function {
        let captured = captured.into();
        let key = std::ptr::from_ref(builtin) as usize;
        let cell = self.shared_cell(key, |vm| vm.builtin_cell(builtin));
        self.new_closure(cell, captured)
    }

    fn native_entry_of(&self, builtin: &Builtin) -> Option<Entry> {
        let Body::Native(entry) = builtin.body else { return None };
        let is_audited = self.audits_calls && builtin.effects != Effects::ANYTHING;
        Some(if is_audited { native_entry!(audit_builtin) } else { entry })
    }

    fn builtin_cell(&mut self, builtin: &'static Builtin) -> FeedbackCell {
        let code = builtin.compile();
        let (kind, entry) = match self.native_entry_of(builtin) {
            None => (CellKind::Closure, interpreter::entry as Entry),
            Some(_) if self.is_profiled() => (CellKind::Native, PROFILED_ENTRY),
            Some(entry) => (CellKind::Native, entry),
        };
        let function_shape = self.lazy_function_shape(crate::Standard::FunctionPrototype, kind);
        let realm = self.realm;
        let function_flags = builtin.flags;
        let builtin = Some(builtin);
        self.allocate_cell(CellSource { entry, realm, function_shape, function_flags, builtin, code }, None)
    }

    /// The one cell of all bound functions, or of all callable proxies.
    pub(crate) fn exotic_cell(&mut self, kind: CellKind, entry: Entry) -> FeedbackCell {
        self.shared_cell(kind as usize, |vm| {
            let realm = vm.realm;
            let function_shape = vm.root_shape(None, kind, 0);
            let source = CellSource { entry, realm, function_shape, function_flags: 0, builtin: None, code: None };
            vm.allocate_cell(source, None)
        })
    }
}
