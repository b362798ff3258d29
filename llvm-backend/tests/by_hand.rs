//! A graph built by hand, with no JavaScript crate: a closure is inlined, removed, and run natively.

use std::sync::mpsc;

use fanjet_graph::*;
use fanjet_heuristic::{Budgets, Heuristic, Mode};
use fanjet_inliner::*;
use fanjet_llvm_backend::{Format, Options, compile, emit};
use fanjet_typefeedback::{CallFrequency, CallTargets, Word};

const ADDER_CELL: Word = Word(0xADD);
const OVERFLOW: SpeculationId = SpeculationId(7);
const CONTEXT: Field = Field::new("context", 0, Storage::Tagged, Region(0)).with(FieldFlags::IMMUTABLE);
const CAPTURED: Field = Field::new("captured", 0, Storage::Int32, Region(1));

/// `adder = x => captured + x`, in a language whose numbers are 32-bit integers in a word.
struct Adder;

impl Program for Adder {
    fn constant_function(&self, _: Word) -> Result<ConstantFunction, Refusal> {
        Err(Refusal::UnknownTarget)
    }

    fn summary(&self, _: Word, _: &CallSite) -> Result<FunctionSummary, Refusal> {
        Ok(FunctionSummary {
            size: 40,
            realm: Word(1),
            has_vector: true,
            makes_closures: false,
            has_many_closures: true,
        })
    }

    fn feedback(&self, _: &CallSite) -> Option<CallTargets> {
        None
    }

    fn speculate(&self, _: &CallSite, _: &[Target]) -> Option<SpeculationId> {
        None
    }

    fn require_closure(&self, _: &mut Builder, _: NodeId, _: Word, _: &mut dyn FnMut(&mut Builder, NodeId)) {
        panic!("a fresh closure needs no test");
    }

    fn context_field(&self) -> Field {
        CONTEXT
    }

    fn build(&self, b: &mut Builder, call: &CallSite, callee: &Callee) -> NodeId {
        let info = FrameInfo { inlining: callee.inlining, position: 0, resume: 0 };
        let state = b.frame_state(info, call.waiting, &[callee.context, call.arguments[0]]);
        let captured = b.load(CAPTURED, callee.context);
        let sum =
            b.add_speculative(Op::Checked(IntOp::Add), Rep::Int32, &[captured, call.arguments[0], state], OVERFLOW);
        let sum = b.convert(Conversion::SignExtend, Rep::Word, sum);
        b.convert(Conversion::Reinterpret, Rep::Tagged, sum)
    }
}

/// `(a, b) => (x => a + x)(b)`
fn optimized() -> Graph {
    let mut graph = Graph::new(&[Rep::Int32, Rep::Int32]);
    let mut layout =
        |name, field: Field| graph.add_layout(Layout { name, size: 8, fields: vec![field], types: TypeBits::ANY });
    let context_layout = layout("context", CAPTURED);
    let closure_layout = layout("closure", CONTEXT);
    let b = &mut Builder::new(&mut graph, &PlainLanguage);
    let first = b.parameter(0);
    let second = b.parameter(1);
    let context = b.add(Op::Allocate(context_layout), Rep::Tagged, &[first]);
    let closure = b.add(Op::CreateClosure(closure_layout, ADDER_CELL), Rep::Tagged, &[context]);
    let state = b.frame_state(FrameInfo { inlining: 0, position: 3, resume: 1 }, Graph::NOTHING, &[]);
    let call = Op::Call(CallInfo { frequency: CallFrequency::ONCE, site: 0 });
    let result = b.add(call, Rep::Tagged, &[closure, closure, second, state, state]);
    b.ret(result);

    let mut policy = Heuristic::new(Mode::General, Budgets::FANJET);
    assert!(Inliner::new(&Adder, &mut policy, Word(0xA11), Word(1), None).run(b));
    assert_eq!(passes::remove_allocations(b).removed.len(), 2);
    verify(&graph).unwrap();
    graph
}

#[test]
fn an_inlined_closure_runs_natively_and_exits_with_its_frames() {
    let (sender, exits) = mpsc::channel();
    let handler = move |exit: &fanjet_graph::Exit| {
        let [outer, inner] = &exit.description.frames[..] else { return 0 };
        let context = &exit.description.objects[exit.read(inner.values[0]).unwrap_err() as usize];
        let [captured, argument] = [context.values[0], inner.values[1]].map(|source| exit.read(source).unwrap().1);
        sender.send((exit.speculation, outer.info.position, inner.info.inlining)).unwrap();
        captured + argument
    };
    let code = compile(&optimized(), Options::default(), Box::new(handler)).unwrap();
    // SAFETY: the graph takes two 32-bit integers and returns a word, and `code` outlives the calls.
    let add = unsafe { std::mem::transmute::<usize, extern "C" fn(i32, i32) -> i64>(code.entry()) };

    assert_eq!(add(40, 2), 42);
    assert!(exits.try_recv().is_err());
    assert_eq!(add(i32::MAX, 5), i64::from(i32::MAX) + 5);
    assert_eq!(exits.try_recv(), Ok((OVERFLOW, 3, 1)));
}

#[test]
fn the_same_graph_can_be_text_or_an_object_file() {
    let output = |format| emit(&optimized(), "add", Options::default(), format).unwrap();
    assert!(String::from_utf8(output(Format::Ir)).unwrap().contains("@llvm.sadd.with.overflow.i32"));
    let object = output(Format::Object);
    assert!(object.starts_with(b"\x7fELF"));
    // The exit is left to the linker, on every processor.
    for name in ["fanjet_exit\0", ".llvm_stackmaps\0"] {
        assert!(String::from_utf8_lossy(&object).contains(name), "{name}");
    }
}

#[test]
fn a_buffer_and_its_owner_stay_visible_across_a_call_that_can_collect() {
    static COLLECT: Operator =
        Operator::fixed("collect", Rep::None, Traits::FIXED.union(Traits::COLLECTS), Regions::NONE);
    const DATA: Field = Field::new("data", 8, Storage::Word, Region(0)).with(FieldFlags::BORROWED);
    let kept_alive = |read_after_call: bool| {
        let mut graph = Graph::new(&[Rep::Tagged, Rep::Int32, Rep::Word]);
        let b = &mut Builder::new(&mut graph, &PlainLanguage);
        let [owner, index, collect] = [0, 1, 2].map(|index| b.parameter(index));
        let data = b.load(DATA, owner);
        let read = |b: &mut Builder| b.load_element(Field::new("element", 0, Storage::Word, Region(1)), data, index);
        let before = read(b);
        b.call_native(&COLLECT, collect, &[]);
        let result = if read_after_call { read(b) } else { before };
        b.ret(result);
        String::from_utf8(emit(&graph, "read", Options::default(), Format::Ir).unwrap())
            .unwrap()
            .matches("asm sideeffect")
            .count()
    };
    assert_eq!((kept_alive(true), kept_alive(false)), (1, 0));
}
