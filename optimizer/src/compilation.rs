//! What one compilation knows besides its graph: the engine, the functions in it, and all that it has assumed.

use std::cell::{Cell, RefCell, RefMut};
use std::hash::Hash;
use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, Liveness};
use fanjet_graph::{Builder, Field, Graph, NodeId, Op, Origin, Rep, SpeculationId};
use fanjet_runtime::ic::Plan;
use fanjet_runtime::{
    CommonContext, FeedbackCell, Function, Intrinsic, Linked, PropertyKey, Protector, Realm, Shape, ShapeId, Value, Vm,
    Watchpoint, interpreter,
};
use fanjet_typefeedback::{CallFrequency, Oracle, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use crate::choices::Choice;
use crate::constants::value_of;
use crate::emit::{CallFeedback, ListCalls, PropertySite};
use crate::feedback::completed_feedback;
use crate::fields;
use crate::heap::{self, Heap};
use crate::known_cells::KnownCell;
use crate::language::Lasting;
use crate::lower::Lowered;
use crate::passes::Chains;
use crate::request::{CodeTables, Inlined, Optimized, Options, Report, Request};
use crate::speculation::{Evidence, Failures, Guess, Speculation};

/// The liveness of a function with more instructions takes too long for a slice.
const QUICKLY_ANALYZED: usize = 2_000;

/// One function's bytecode, and its feedback in one calling context.
pub struct FunctionData {
    /// The cell of its family.
    pub cell: FeedbackCell,
    /// The cell that has the feedback: that one, a closure's own, or a twin.
    pub feedback: FeedbackCell,
    pub intrinsic: Option<Intrinsic>,
    pub code: Arc<FunctionCode>,
    pub liveness: Arc<Liveness>,
    pub oracle: Oracle,
}

/// One copy of a function's body.
#[derive(Clone, Copy)]
pub struct Unit<'c> {
    pub function: &'c FunctionData,
    /// How often it runs for each run of the root.
    pub frequency: CallFrequency,
    pub call: Option<Origin>,
    path: Evidence,
    /// The stack that the interpreter needs for its frame and for those of its inlined callers.
    frames_bytes: usize,
}

#[derive(Default)]
struct Dependencies {
    values: Vec<Value>,
    shapes: Vec<ShapeId>,
}

pub struct Compilation<'c> {
    pub options: Options,
    pub heap: &'c Heap,
    pub is_lean: bool,
    pub realm: Realm,
    pub audits_calls: bool,
    /// Whether the engine is to be sealed, and so must hear of stores before they happen.
    pub announces_stores: bool,
    failures: &'c Failures,
    arena: &'c Arena<FunctionData>,
    functions: RefCell<FxHashMap<FeedbackCell, &'c FunctionData>>,
    liveness: RefCell<FxHashMap<FeedbackCell, Arc<Liveness>>>,
    units: RefCell<Vec<Option<Unit<'c>>>>,
    speculations: RefCell<Vec<Speculation>>,
    dependencies: RefCell<Dependencies>,
    keys: RefCell<FxHashMap<Word, u32>>,
    /// By their bits.
    pub cells: RefCell<FxHashMap<u64, KnownCell>>,
    /// Each shape that the graph may name, with its watchpoint if it was stable when the heap was given back.
    shapes: RefCell<FxHashMap<ShapeId, Option<Watchpoint>>>,
    /// Whether a fold has been put off for want of the heap.
    pub has_questions: Cell<bool>,
    /// The fields of constants that a slice has asked for in vain.
    pub unanswerable: RefCell<FxHashSet<(u64, Lasting)>>,
    /// By the `site` of a call's operator.
    pub calls: RefCell<Vec<CallFeedback>>,
    /// By the parameter of a generic load.
    pub loads: RefCell<Vec<PropertySite>>,
    /// The generic loads that may yet learn their receiver's shape.
    pub open_loads: RefCell<Vec<NodeId>>,
    pub list_calls: RefCell<ListCalls>,
    /// In instructions, as the inliner is told them.
    pub callee_sizes: RefCell<FxHashMap<FeedbackCell, usize>>,
    pub chains: RefCell<Chains>,
    pub choices: RefCell<Vec<Choice>>,
    /// The contexts that have a constant above them, while that watchpoint is intact. Each is known only inside
    /// one copy of a body, since another path can have the same node and no closure that vouches for it.
    pub outer_contexts: RefCell<FxHashMap<(u32, NodeId), (CommonContext, Watchpoint)>>,
    pub worth_specializing: RefCell<Vec<Function>>,
    pub address_names: RefCell<FxHashMap<u64, &'static str>>,
}

impl<'c> Compilation<'c> {
    pub fn new(heap: &'c Heap, request: &'c Request, arena: &'c Arena<FunctionData>) -> Self {
        let audits_calls = heap.vm().audits_calls();
        let announces_stores = heap.vm().expects_checkpoint();
        Self {
            options: request.options,
            heap,
            is_lean: request.is_lean,
            realm: request.cell.realm(),
            audits_calls,
            announces_stores,
            failures: &request.failures,
            arena,
            functions: RefCell::default(),
            liveness: RefCell::default(),
            units: RefCell::default(),
            speculations: RefCell::default(),
            dependencies: RefCell::default(),
            keys: RefCell::default(),
            cells: RefCell::default(),
            shapes: RefCell::default(),
            has_questions: Cell::new(false),
            unanswerable: RefCell::default(),
            calls: RefCell::default(),
            loads: RefCell::default(),
            open_loads: RefCell::default(),
            list_calls: RefCell::default(),
            callee_sizes: RefCell::default(),
            chains: RefCell::default(),
            choices: RefCell::default(),
            outer_contexts: RefCell::default(),
            worth_specializing: RefCell::default(),
            address_names: RefCell::default(),
        }
    }

    /// The builder asks about constants, so this must be let go before a node is added.
    pub fn vm(&self) -> RefMut<'_, Vm> {
        self.heap.vm()
    }

    /// Goes on without the heap, once it has looked up what the passes may want to know of shapes.
    pub async fn give_heap_back(&self) {
        if heap::is_lent() {
            let mut vm = self.vm();
            for (&shape, watchpoint) in self.shapes.borrow_mut().iter_mut() {
                *watchpoint = vm.watch_stable_shape(shape);
            }
        }
        self.heap.give_back().await;
    }

    pub fn shape<T>(&self, shape: ShapeId, read: impl FnOnce(&Shape) -> T) -> T {
        self.keep_shape(shape);
        read(self.vm().shape(shape))
    }

    pub fn linked<T>(&self, function: &FunctionData, read: impl FnOnce(&Linked) -> T) -> T {
        read(function.feedback.linked(&self.vm()).expect("a function is linked before its graph is built"))
    }

    /// Does the part of [`Self::function`] that needs no heap, if that is much.
    pub async fn analyze_alone(&self, cell: FeedbackCell) {
        let Some(code) = cell.code().filter(|code| code.ops.len() > QUICKLY_ANALYZED).cloned() else { return };
        let family = cell.family();
        self.heap.give_back().await;
        self.liveness.borrow_mut().insert(family, Liveness::new(&code).into());
        self.heap.borrow().await;
    }

    /// Takes the snapshot of a function that has bytecode, with the feedback of this very cell.
    pub fn function(&self, feedback: FeedbackCell) -> &'c FunctionData {
        self.functions.borrow_mut().entry(feedback).or_insert_with(|| {
            let cell = feedback.family();
            let code = Arc::clone(cell.code().expect("only bytecode is compiled"));
            feedback.ensure_linked(&mut self.vm());
            self.known_cell(Value::from(feedback).bits());
            let is_doubted = self.doubts(feedback);
            let mut vector = completed_feedback(&self.vm(), feedback, is_doubted).into_owned();
            self.heap.hold_feedback(&mut vector);
            let oracle = Oracle::of_copy(&code.sites, vector);
            let intrinsic = cell.builtin().and_then(|builtin| builtin.intrinsic);
            let liveness =
                self.liveness.borrow_mut().entry(cell).or_insert_with(|| Liveness::new(&code).into()).clone();
            self.arena.alloc(FunctionData { cell, feedback, intrinsic, code, liveness, oracle })
        })
    }

    /// Whether `cell` is a twin whose sample is not to be trusted.
    pub fn doubts(&self, cell: FeedbackCell) -> bool {
        cell.is_twin(&self.vm()) && self.failures.doubts_samples_of(cell)
    }

    pub fn add_unit(&self, inlining: u32, function: &'c FunctionData, call: Option<Origin>, frequency: CallFrequency) {
        let path = Evidence::of((call.map(|call| self.site(call)), function.code.span));
        let callers_bytes = call.map_or(0, |call| self.unit(call.inlining).frames_bytes);
        let frames_bytes = callers_bytes + interpreter::frame_bytes(function.code.register_count);
        let mut units = self.units.borrow_mut();
        units.resize(inlining as usize, None);
        units.push(Some(Unit { function, frequency, call, path, frames_bytes }));
    }

    /// The most stack that the rebuilt frames of one exit can take.
    pub fn deepest_frames_bytes(&self) -> usize {
        self.units.borrow().iter().flatten().map(|unit| unit.frames_bytes).max().unwrap_or(0)
    }

    pub fn unit(&self, inlining: u32) -> Unit<'c> {
        self.units.borrow()[inlining as usize].expect("a body with nodes has a unit")
    }

    /// Names `origin` in the same way in every compilation of the function.
    pub fn site(&self, origin: Origin) -> Evidence {
        Evidence::of((self.unit(origin.inlining).path, origin.position))
    }

    /// The evidence for a guess on `grounds`, unless one on those grounds has failed at this place.
    pub fn untried(&self, origin: Origin, grounds: impl Hash) -> Option<Evidence> {
        Some(Evidence::of(grounds)).filter(|&evidence| !self.failures.has_failed(self.site(origin), evidence))
    }

    /// Whether a guess of this kind has failed at this place.
    pub fn has_guessed_wrong(&self, origin: Origin, guess: Guess) -> bool {
        self.failures.has_failed(self.site(origin), Evidence::of_any(guess))
    }

    pub fn speculate(&self, origin: Origin, guess: Guess, evidence: Evidence) -> SpeculationId {
        self.add_speculation(Speculation { guess, origin, hoisted: false, site: self.site(origin), evidence })
    }

    fn add_speculation(&self, speculation: Speculation) -> SpeculationId {
        let mut speculations = self.speculations.borrow_mut();
        if speculations.last() != Some(&speculation) {
            speculations.push(speculation);
        }
        SpeculationId(speculations.len() as u32 - 1)
    }

    /// The guess that `id` becomes before its loop, unless that has failed.
    pub fn hoisted_speculation(&self, id: SpeculationId) -> Option<SpeculationId> {
        let speculation = self.speculation(id);
        if self.failures.has_failed_hoisted(speculation.site) {
            return None;
        }
        Some(self.add_speculation(Speculation { hoisted: true, ..speculation }))
    }

    pub fn speculation(&self, id: SpeculationId) -> Speculation {
        self.speculations.borrow()[id.0 as usize]
    }

    /// Whether `node` is the guard by which a loop answers interrupts.
    pub fn is_poll(&self, graph: &Graph, node: NodeId) -> bool {
        *graph.op(node) == Op::Guard && self.speculation(graph.speculation(node)).guess == Guess::NotInterrupted
    }

    pub fn depend_on(&self, watchpoints: impl IntoIterator<Item = Watchpoint>) {
        self.heap.depend_on(watchpoints);
    }

    /// Whether `protector` holds. If so, the code now depends on it.
    pub fn relies_on(&self, protector: Protector) -> bool {
        let watchpoint = self.vm().watch_protector(protector);
        self.depend_on(watchpoint);
        watchpoint.is_some()
    }

    /// The answer of one of the runtime's planners, on which the code now depends.
    pub fn plan<T>(&self, ask: impl FnOnce(&mut Vm) -> Option<Plan<T>>) -> Option<T> {
        let plan = ask(&mut self.vm())?;
        self.depend_on(plan.watchpoints);
        Some(plan.action)
    }

    /// A small number for `key`, which tells its fields apart from those of other names.
    pub fn alias_key(&self, key: PropertyKey) -> u32 {
        self.number_of(key.word())
    }

    /// The field that holds the context of a closure of `cell`.
    ///
    /// Variables are loaded from a context with no test. So each function has its own key for this field, and a load
    /// that follows the test for one function is never replaced with a load that does not.
    pub fn context_field_of(&self, cell: FeedbackCell) -> Field {
        Field { key: self.number_of(Value::from(cell.family()).into()), ..fields::FUNCTION_CONTEXT }
    }

    fn number_of(&self, word: Word) -> u32 {
        let mut keys = self.keys.borrow_mut();
        let next = keys.len() as u32 + 1;
        *keys.entry(word).or_insert_with(|| {
            self.heap.hold(value_of(word.0));
            next
        })
    }

    /// Keeps `value` alive for as long as the code, even if no node is left that names it.
    pub fn keep_value(&self, value: Value) {
        self.heap.hold(value);
        self.dependencies.borrow_mut().values.push(value);
    }

    pub fn keep_shape(&self, shape: ShapeId) {
        self.note_shape(shape);
        self.dependencies.borrow_mut().shapes.push(shape);
    }

    /// Keeps `shape` alive while the passes run.
    pub fn note_shape(&self, shape: ShapeId) {
        self.shapes.borrow_mut().entry(shape).or_insert_with(|| {
            self.heap.hold_shapes(&[shape]);
            None
        });
    }

    /// Whether objects of `shape` keep it. If so, the code now depends on that.
    pub fn relies_on_stable(&self, shape: ShapeId) -> bool {
        let watchpoint = if heap::is_lent() {
            self.vm().watch_stable_shape(shape)
        } else {
            self.shapes.borrow().get(&shape).copied().flatten()
        };
        self.depend_on(watchpoint);
        watchpoint.inspect(|_| self.keep_shape(shape)).is_some()
    }

    /// A constant address, which prints as `name`.
    pub fn named_address(&self, b: &mut Builder, address: usize, name: &'static str) -> NodeId {
        self.address_names.borrow_mut().insert(address as u64, name);
        b.word(address as u64)
    }

    pub fn finish(self, graph: Graph, report: Report, lowered: Lowered, has_vector_loop: bool) -> Optimized {
        let root = self.unit(0);
        let units = self.units.into_inner().into_iter().map(|unit| unit.unwrap_or(root));
        let inlined: Vec<Inlined> = units
            .map(|unit| Inlined {
                cell: unit.function.feedback,
                call: unit.call,
                liveness: Arc::clone(&unit.function.liveness),
            })
            .collect();
        let Dependencies { values: mut constants, mut shapes } = self.dependencies.into_inner();
        let cells = self.cells.into_inner();
        let tagged = graph.nodes().filter(|&node| graph.rep(node) == Rep::Tagged);
        constants.extend(tagged.filter_map(|node| Some(cells.get(&graph.constant(node)?)?.handle)));
        constants.extend(inlined.iter().map(|inlined| Value::from(inlined.cell)));
        shapes.sort_unstable();
        shapes.dedup();
        let tables = CodeTables {
            links_frame: lowered.links_frame,
            stack_bytes: lowered.stack_bytes,
            inlined,
            speculations: self.speculations.into_inner(),
            call_sites: lowered.call_sites,
            watchpoints: self.heap.take_watchpoints(),
            constants,
            shapes,
            worth_specializing: self.worth_specializing.into_inner(),
        };
        Optimized { graph, has_vector_loop, tables, report }
    }
}
