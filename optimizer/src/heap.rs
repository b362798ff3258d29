//! A compilation's way to the engine's heap, which it has only for a slice at a time.
//!
//! Between two slices the script runs on, and garbage is collected. So a compilation holds every cell and shape that it
//! has seen, and whatever it believes of them is guarded or watched, as it must be for the finished code anyway.

use std::cell::{Cell, RefCell, RefMut};
use std::task::Poll;
use std::time::Instant;

use fanjet_graph::Printer;
use fanjet_runtime::{ShapeId, Trace, Tracer, Value, Vm, Watchpoint};
use fanjet_typefeedback::{FeedbackVector, WeakVisitor, Word};
use rustc_hash::FxHashSet;

use crate::constants::value_of;
use crate::request::Observer;

thread_local! {
    static IS_LENT: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in a slice, and so may look into cells.
pub fn is_lent() -> bool {
    IS_LENT.get()
}

/// The cells and shapes that must not die while a compilation is under way.
#[derive(Debug, Default)]
pub struct Held {
    values: Vec<Value>,
    shapes: Vec<ShapeId>,
}

impl Held {
    /// Shows them to the collector.
    pub fn trace(&self, tracer: &mut Tracer) {
        self.values.trace(tracer);
        self.shapes.trace(tracer);
    }

    fn append(&mut self, other: &mut Self) {
        self.values.append(&mut other.values);
        self.shapes.append(&mut other.shapes);
    }
}

/// Holds all that a vector's weak slots refer to.
impl WeakVisitor for Held {
    fn shape_is_live(&mut self, shape: ShapeId) -> bool {
        self.shapes.push(shape);
        true
    }

    fn word_is_live(&mut self, word: Word) -> bool {
        self.values.push(value_of(word.0));
        true
    }
}

/// What the engine lends for one slice.
pub struct Loan<'a> {
    pub vm: &'a mut Vm,
    pub observer: Option<Observer<'a>>,
    /// With none, the slice lasts for as long as the heap is needed.
    pub deadline: Option<Instant>,
}

/// Shared by a task and its passes.
pub struct Heap {
    loan: RefCell<Option<Loan<'static>>>,
    is_needed: Cell<bool>,
    /// What has been seen since the last slice.
    newly_held: RefCell<Held>,
    watchpoints: RefCell<FxHashSet<Watchpoint>>,
}

impl Heap {
    pub fn new() -> Self {
        Self {
            loan: RefCell::default(),
            is_needed: Cell::new(true),
            newly_held: RefCell::default(),
            watchpoints: RefCell::default(),
        }
    }

    /// Runs one slice, which must not unwind, and adds what it has seen to `held`.
    #[allow(unsafe_code)]
    pub fn lend<T>(&self, loan: Loan, held: &mut Held, slice: impl FnOnce() -> T) -> T {
        // SAFETY: the loan is taken back before this returns. If anything still borrowed from it, that would panic.
        let loan = unsafe { std::mem::transmute::<Loan<'_>, Loan<'static>>(loan) };
        self.loan.replace(Some(loan));
        IS_LENT.set(true);
        let result = slice();
        IS_LENT.set(false);
        self.loan.replace(None);
        held.append(&mut self.newly_held.borrow_mut());
        result
    }

    fn loan(&self) -> RefMut<'_, Loan<'static>> {
        RefMut::map(self.loan.borrow_mut(), |loan| loan.as_mut().expect("this pass runs without the heap"))
    }

    pub fn vm(&self) -> RefMut<'_, Vm> {
        RefMut::map(self.loan(), |loan| &mut *loan.vm)
    }

    pub fn show(&self, pass: &'static str, graph: &Printer) {
        if let Some(observer) = &mut self.loan().observer {
            observer(pass, graph);
        }
    }

    pub fn is_needed(&self) -> bool {
        self.is_needed.get()
    }

    /// Goes on in a slice.
    pub async fn borrow(&self) {
        if !self.is_needed.replace(true) {
            suspend().await;
        }
    }

    /// Goes on without the heap, on any thread.
    pub async fn give_back(&self) {
        if self.is_needed.replace(false) {
            suspend().await;
        }
    }

    /// Lets the script run, if this slice has had its time.
    pub async fn pause_if_due(&self) {
        let deadline = self.loan().deadline;
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            suspend().await;
        }
    }

    pub fn hold(&self, value: impl Into<Value>) {
        self.newly_held.borrow_mut().values.push(value.into());
    }

    pub fn hold_shapes(&self, shapes: &[ShapeId]) {
        self.newly_held.borrow_mut().shapes.extend(shapes);
    }

    pub fn hold_feedback(&self, vector: &mut FeedbackVector) {
        let held = &mut *self.newly_held.borrow_mut();
        vector.clear_dead(held);
        held.values.extend(vector.strong_words().map(|word| value_of(word.0)));
    }

    pub fn depend_on(&self, watchpoints: impl IntoIterator<Item = Watchpoint>) {
        self.watchpoints.borrow_mut().extend(watchpoints);
    }

    /// Whether all that the graph assumes still holds.
    pub fn is_as_assumed(&self, vm: &Vm) -> bool {
        self.watchpoints.borrow().iter().all(|&watchpoint| vm.is_intact(watchpoint))
    }

    /// The graph's assumptions, in order. The next graph starts with none.
    pub fn take_watchpoints(&self) -> Vec<Watchpoint> {
        let mut watchpoints: Vec<Watchpoint> = self.watchpoints.take().into_iter().collect();
        watchpoints.sort_unstable();
        watchpoints
    }
}

/// Returns to the task's caller once.
async fn suspend() {
    let mut has_returned = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_returned, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}
