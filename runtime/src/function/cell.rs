//! Feedback cells: what the closures made at one place share.

use std::cell::{Cell, UnsafeCell};
use std::ptr::NonNull;
use std::sync::Arc;

use fanjet_bytecode::FunctionCode;
use fanjet_heap::Header;
use fanjet_typefeedback::{FeedbackVector, ShapeId};

use super::{Builtin, CommonContext, Entry, Function, Linked};
use crate::cell::handle;
use crate::generator::PrototypeUse;
use crate::interpreter::Resumption;
use crate::{Assumption, CellKind, Fault, PropertyKey, Realm, Sweeper, Trace, Tracer, Value, Vm, Watchpoint};

/// How many closures a cell has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum ClosureCount {
    None,
    One,
    Many,
}

#[repr(C)]
pub(crate) struct CellFields {
    header: Header,
    pub(crate) entry: Cell<Entry>,
    pub(crate) entry_after_cleaning: Cell<Entry>,
    pub(crate) family: FeedbackCell,
    /// Owned by `Owned`.
    linked: Cell<Option<NonNull<Linked>>>,
    pub(crate) budget: Cell<i32>,
    pub(crate) tier_data: Cell<u32>,
    pub(crate) realm: Realm,
    /// The shape and header flags that its functions start with.
    pub(super) function_shape: ShapeId,
    pub(super) function_flags: u8,
    pub(crate) closures: Cell<ClosureCount>,
    was_called: Cell<bool>,
    prototype_use: Cell<PrototypeUse>,
    is_sampling: Cell<bool>,
    /// The computed key that its first closure was named after, or the hole.
    name_key: Cell<Value>,
    builtin: Option<&'static Builtin>,
    pub(crate) code: Option<Arc<FunctionCode>>,
    owned: UnsafeCell<Owned>,
}

/// The part of a cell that the collector traces, sweeps and drops.
struct Owned {
    cell: FeedbackCell,
    /// Held weakly.
    sole_closure: Option<Function>,
    /// Held weakly.
    common_context: Option<CommonContext>,
    resumptions: Box<[Resumption]>,
}

// SAFETY: `cell` is the cell that holds this, so this is always swept. Only the runtime changes what is linked.
unsafe impl Trace for Owned {
    fn trace(&self, tracer: &mut Tracer) {
        // A new field must be named here.
        let Self { cell: _, sole_closure: _, common_context: _, resumptions: _ } = self;
        if let Some(linked) = self.cell.linked_ptr() {
            // SAFETY: the cell owns its linked code, which is not being changed during a collection.
            unsafe { linked.as_ref() }.trace(tracer);
        }
        if tracer.is_full() {
            tracer.sweep_later();
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        self.sole_closure = self.sole_closure.filter(|&closure| sweeper.is_live(closure));
        self.common_context = self.common_context.and_then(|common| common.surviving(sweeper));
        if let Some(mut linked) = self.cell.linked_ptr() {
            // SAFETY: as above. Code that holds a pointer to a slot reads it anew after anything that can collect.
            unsafe { linked.as_mut() }.vector.clear_dead(sweeper);
        }
    }

    fn external_size(&self) -> usize {
        // SAFETY: as above.
        self.cell.linked_ptr().map_or(0, |linked| unsafe { linked.as_ref() }.external_size())
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the cell is dead, so neither is used again. `linked` came from a `Box` that it owns.
        unsafe {
            if let Some(linked) = self.cell.linked_ptr() {
                drop(Box::from_raw(linked.as_ptr()));
            }
            (&raw mut (*(self.cell.0.address() as *mut CellFields)).code).drop_in_place();
        }
    }
}

handle! {
    /// The code, feedback and entry point of the functions made at one place.
    pub FeedbackCell => CellFields
}

/// What a new cell stands for.
pub(super) struct CellSource {
    pub(super) entry: Entry,
    pub(super) realm: Realm,
    pub(super) function_shape: ShapeId,
    pub(super) function_flags: u8,
    pub(super) builtin: Option<&'static Builtin>,
    pub(super) code: Option<Arc<FunctionCode>>,
}

impl FeedbackCell {
    /// The cell that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        value.cell_of_kind(CellKind::FeedbackCell).map(Self)
    }

    /// Where calls go.
    #[inline(always)]
    pub fn entry(self) -> Entry {
        self.fields().entry.get()
    }

    /// Sends calls to `entry`.
    ///
    /// # Safety
    /// `entry` runs this cell's function, and stays valid until it is replaced.
    pub unsafe fn set_entry(self, entry: Entry) {
        self.fields().entry.set(entry);
    }

    /// The native code that goes on at `pc`, if the tier has offered some.
    #[inline(always)]
    pub(crate) fn resumption(self, pc: u32) -> Option<Resumption> {
        // SAFETY: `owned` is only borrowed for the length of one of this type's methods, or by the collector.
        unsafe { &*self.fields().owned.get() }.resumptions.iter().find(|known| known.pc == pc).copied()
    }

    /// Lets this cell's generators or async calls go on in native code without asking the tier.
    ///
    /// # Safety
    /// The code runs this cell's function from that place, and stays valid until [`Self::forget_resumptions`].
    pub unsafe fn offer_resumption(self, resumption: Resumption) {
        if self.resumption(resumption.pc).is_none() {
            // SAFETY: as in `resumption`.
            let all = &mut unsafe { &mut *self.fields().owned.get() }.resumptions;
            *all = [all, &[resumption][..]].concat().into();
        }
    }

    /// Takes back all that was offered.
    pub fn forget_resumptions(self) {
        // SAFETY: as in `resumption`.
        unsafe { &mut *self.fields().owned.get() }.resumptions = Box::default();
    }

    /// The cell that this one was [specialized](Vm::specialize_closure) from or is a [twin](Self::is_twin) of, or itself.
    #[inline(always)]
    pub fn family(self) -> Self {
        self.fields().family
    }

    /// The bytecode, unless the function is native, bound or a proxy.
    #[inline(always)]
    pub fn code(&self) -> Option<&Arc<FunctionCode>> {
        self.fields().code.as_ref()
    }

    /// The built-in that this is, native or self-hosted.
    #[inline(always)]
    pub fn builtin(self) -> Option<&'static Builtin> {
        self.fields().builtin
    }

    /// Whether its code is the program's own, which stack traces show, and no part of a built-in.
    pub fn is_user_code(self) -> bool {
        self.code().is_some_and(|code| !code.self_hosted)
    }

    /// The realm that its functions belong to.
    #[inline(always)]
    pub fn realm(self) -> Realm {
        self.fields().realm
    }

    /// What is left to spend before the function is hot. It starts at zero, so that the first call asks for one.
    #[inline(always)]
    pub fn budget(self) -> i32 {
        self.fields().budget.get()
    }

    /// Sets the budget.
    #[inline(always)]
    pub fn set_budget(self, budget: i32) {
        self.fields().budget.set(budget);
    }

    /// The computed key that its closures are named after, unless they have been given another name.
    pub fn name_key(self) -> Option<PropertyKey> {
        PropertyKey::from_value(self.family().fields().name_key.get())
    }

    /// Makes `key` that name if there is none yet. Says whether it is the name.
    pub(crate) fn share_name(self, vm: &mut Vm, key: PropertyKey) -> bool {
        if self.closure_count() == ClosureCount::One && key.as_index().is_none() {
            self.fields().name_key.set(key.0);
            self.write_barrier(vm);
        }
        self.name_key() == Some(key)
    }

    /// Notes that the optimizing tier has met the function, and says whether this is the first time.
    pub fn mark_called(self) -> bool {
        !self.fields().was_called.replace(true)
    }

    /// What the closures of this generator function's family have done with their `prototype`.
    pub(crate) fn prototype_use<'a>(self) -> &'a Cell<PrototypeUse> {
        &self.family().fields().prototype_use
    }

    /// Whether the interpreter runs this cell's callees with [twins](Self::is_twin).
    #[inline(always)]
    pub fn is_sampling(self) -> bool {
        self.fields().is_sampling.get()
    }

    pub(super) fn set_sampling(self, is_sampling: bool) {
        self.fields().is_sampling.set(is_sampling);
    }

    /// A word that belongs to the optimizing tier.
    #[inline(always)]
    pub fn tier_data(self) -> u32 {
        self.fields().tier_data.get()
    }

    /// Sets that word. The next collection calls [`Tiering::trace_code`](crate::Tiering::trace_code) with it.
    ///
    /// # Safety
    /// With `data`, that hook shows all that the cell's native code refers to.
    pub unsafe fn set_tier_data(self, vm: &mut Vm, data: u32) {
        self.fields().tier_data.set(data);
        vm.write_barrier(self.0);
    }

    /// How many closures have been made. Native code may make one inline only once there are many.
    #[inline]
    pub fn closure_count(self) -> ClosureCount {
        self.fields().closures.get()
    }

    /// The only closure so far, if it is alive.
    pub fn only_closure(self) -> Option<Function> {
        // SAFETY: `owned` is only borrowed for the length of one of this type's methods, or by the collector.
        unsafe { &*self.fields().owned.get() }.sole_closure
    }

    /// That closure, with the watchpoint that fires when a second is made.
    pub fn sole_closure(self, vm: &mut Vm) -> Option<(Function, Watchpoint)> {
        Some((self.only_closure()?, vm.watch(Assumption::OneClosure(self))))
    }

    /// Declares that the cell has many closures, before code that makes them unseen is compiled.
    pub fn allow_many_closures(self, vm: &mut Vm) {
        self.set_closures(ClosureCount::Many, None);
        vm.fire(Assumption::OneClosure(self));
    }

    fn set_closures(self, count: ClosureCount, sole: Option<Function>) {
        self.fields().closures.set(count);
        // SAFETY: as in `only_closure`.
        unsafe { &mut *self.fields().owned.get() }.sole_closure = sole;
    }

    #[cold]
    pub(super) fn count_closure(self, vm: &mut Vm, closure: Function) {
        if self.closure_count() != ClosureCount::None {
            return self.allow_many_closures(vm);
        }
        self.set_closures(ClosureCount::One, Some(closure));
        self.set_common_context(CommonContext::of(closure.context()));
        // That keeps its contexts too.
        vm.tenure(closure);
    }

    /// The innermost context that all its closures have, if there is one.
    #[inline]
    pub fn common_context(self) -> Option<CommonContext> {
        // SAFETY: as in `only_closure`.
        unsafe { &*self.fields().owned.get() }.common_context
    }

    pub(super) fn set_common_context(self, common: Option<CommonContext>) {
        // SAFETY: as in `only_closure`.
        unsafe { &mut *self.fields().owned.get() }.common_context = common;
    }

    /// The shape and the header flags that its functions start with.
    pub fn function_header(self) -> (ShapeId, u8) {
        (self.fields().function_shape, self.fields().function_flags)
    }

    /// The feedback and constants, if the function has been [linked](Self::ensure_linked).
    ///
    /// They never move, and live as long as the cell. A store of a cell into them needs [`Self::write_barrier`].
    #[inline(always)]
    pub(crate) fn linked_ptr(self) -> Option<NonNull<Linked>> {
        self.fields().linked.get()
    }

    /// The feedback and constants, if the function has been [linked](Self::ensure_linked).
    #[inline]
    pub fn linked(self, _vm: &Vm) -> Option<&Linked> {
        // SAFETY: they are changed only while the `Vm` is borrowed mutably.
        self.linked_ptr().map(|linked| unsafe { linked.as_ref() })
    }

    /// Whether the function has its feedback and constants.
    #[inline]
    pub fn is_linked(self) -> bool {
        self.linked_ptr().is_some()
    }

    /// The feedback and constants of a cell with bytecode, which are made if need be.
    pub fn ensure_linked(self, vm: &mut Vm) -> &Linked {
        // SAFETY: they are changed only while the `Vm` is borrowed mutably.
        unsafe { self.link(vm).as_ref() }
    }

    /// The feedback and constants for changing, linked first if need be. Includes the write barrier.
    pub(crate) fn linked_mut(self, vm: &mut Vm) -> &mut Linked {
        let mut linked = self.link(vm);
        self.write_barrier(vm);
        // SAFETY: the `Vm` is borrowed exclusively.
        unsafe { linked.as_mut() }
    }

    /// See [`FeedbackVector::return_to`].
    ///
    /// # Safety
    /// `earlier` is a copy of this cell's vector, from which each full collection since has cleared the dead.
    pub unsafe fn return_to_feedback(self, vm: &mut Vm, earlier: &FeedbackVector) {
        self.linked_mut(vm).vector.return_to(earlier);
    }

    /// Forgets all that the function and its twins have seen. No script may be running.
    pub fn forget_feedback(self, vm: &mut Vm) {
        self.stop_sampling();
        self.prune_twins(vm, |_| false);
        self.linked_mut(vm).vector.forget();
    }

    /// Makes the feedback vector and constants of a cell with code unless it has them, and first any deferred bytecode.
    #[inline]
    pub(crate) fn link(self, vm: &mut Vm) -> NonNull<Linked> {
        self.linked_ptr().unwrap_or_else(|| self.link_now(vm))
    }

    #[cold]
    fn link_now(self, vm: &mut Vm) -> NonNull<Linked> {
        let code = self.code().expect("only a function with bytecode is linked");
        if code.bytecode().is_err() {
            vm.abandon(Fault::OutOfMemory);
        }
        let linked = match self.family().linked(vm) {
            Some(original) => original.for_relative(code),
            None => vm.in_realm(self.realm(), |vm| Linked::new(vm, code)),
        };
        vm.heap.charge(linked.external_size());
        let linked = NonNull::from(Box::leak(Box::new(linked)));
        self.fields().linked.set(Some(linked));
        self.write_barrier(vm);
        linked
    }

    /// Must follow a store of a strongly held word into the feedback vector.
    #[inline]
    pub(crate) fn write_barrier(self, vm: &mut Vm) {
        vm.write_barrier(self.0);
    }

    pub(crate) fn owned_data(self) -> *mut dyn Trace {
        self.fields().owned.get()
    }

    pub(crate) fn trace_contents(self, vm: &Vm, tracer: &mut Tracer) {
        (self.family(), self.fields().function_shape).trace(tracer);
        self.fields().name_key.get().trace(tracer);
        if self.realm() != Realm::FIRST {
            tracer.realms_of_functions.insert(self.realm());
        }
        if self.tier_data() != 0 {
            vm.tiering.trace_code(self.tier_data(), tracer);
        }
    }

    /// What a fresh copy of this cell, which has bytecode, stands for.
    pub(super) fn source(self) -> CellSource {
        let CellFields { realm, function_shape, function_flags, builtin, .. } = *self.fields();
        let entry = crate::interpreter::entry;
        let code = self.code().cloned();
        CellSource { entry, realm, function_shape, function_flags, builtin, code }
    }
}

impl Vm {
    /// A new cell of `family`, with an empty feedback vector.
    pub(super) fn new_relative(&mut self, family: FeedbackCell) -> FeedbackCell {
        family.link(self);
        let cell = self.allocate_cell(family.source(), Some(family));
        cell.link(self);
        cell
    }

    pub(super) fn allocate_cell(&mut self, source: CellSource, family: Option<FeedbackCell>) -> FeedbackCell {
        let cell = FeedbackCell(self.allocate(size_of::<CellFields>(), CellKind::FeedbackCell, 0));
        let has_code = source.code.is_some();
        if has_code {
            self.finalizers.add(cell.0);
        }
        let place = cell.0.address() as *mut CellFields;
        // SAFETY: the cell is new and large enough, and its header is moved back into place unchanged.
        unsafe {
            place.write(CellFields {
                header: place.cast::<Header>().read(),
                entry: Cell::new(source.entry),
                entry_after_cleaning: Cell::new(source.entry),
                family: family.unwrap_or(cell),
                linked: Cell::new(None),
                budget: Cell::new(0),
                tier_data: Cell::new(0),
                realm: source.realm,
                function_shape: source.function_shape,
                function_flags: source.function_flags,
                closures: Cell::new(if has_code { ClosureCount::None } else { ClosureCount::Many }),
                was_called: Cell::new(false),
                prototype_use: Cell::new(PrototypeUse::None),
                is_sampling: Cell::new(false),
                name_key: Cell::new(Value::HOLE),
                builtin: source.builtin,
                code: source.code,
                owned: UnsafeCell::new(Owned {
                    cell,
                    sole_closure: None,
                    common_context: None,
                    resumptions: Box::default(),
                }),
            });
        }
        cell
    }
}
