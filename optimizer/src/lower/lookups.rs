//! Probes of the stub caches. A cache can move at any call, so no pass may see these loads.

use fanjet_graph::{BranchHint, Builder, Condition, Conversion, Field, IntOp, Label, NodeId, Op, Rep, Storage};
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::ic::{Action, LineHash, Question};
use fanjet_runtime::{Value, layout};

use super::announcements;
use super::memory::{Slot, remember_slot_if_old};
use crate::compilation::Compilation;
use crate::emit::{LOOK_UP_NAME, slot_base};
use crate::fields::{self, engine};
use crate::natives::{self, Native};
use crate::types;
use crate::values::{JsGraph, JsValues};

const EPOCH: Field = engine("epoch", layout::VM_CACHE_EPOCH, Storage::Int32);
const LINE_KEY: Field = engine("cached key", layout::LINE_KEY, Storage::Tagged);
const LINE_SHAPE: Field = engine("cached shape", layout::LINE_SHAPE, Storage::Int32);
const LINE_EPOCH: Field = engine("cached epoch", layout::LINE_EPOCH, Storage::Int32);
const LINE_ACTION: Field = engine("action", layout::LINE_ACTION, Storage::Int32);
const LINE_TARGET: Field = engine("target", layout::LINE_TARGET, Storage::Int32);
const LINE_HOLDER: Field = engine("holder", layout::LINE_HOLDER, Storage::Tagged);

fn parameter(b: &Builder, node: NodeId) -> u64 {
    let Op::Custom(_, parameter) = *b.graph.op(node) else { unreachable!("only our own operators are lowered here") };
    parameter
}

/// A line that holds for a receiver and a key.
struct Hit {
    line: NodeId,
    shape: NodeId,
    action: NodeId,
}

/// What a line must have, and must not have, among the flags of its action.
#[derive(Clone, Copy)]
struct Wanted {
    all: u32,
    none: u32,
}

impl Wanted {
    const fn none_of(none: u32) -> Self {
        Self { all: 0, none }
    }
}

impl Hit {
    /// Goes to `miss` unless the cache at the offset `cache` has a wanted line.
    ///
    /// No line has the shape of a cell that is no object, or a key that is no name, so a match also proves both types.
    fn find(b: &mut Builder, cache: usize, [receiver, key]: [NodeId; 2], wanted: Wanted, miss: &mut Label) -> Self {
        let is_cell = b.has_type(receiver, types::CELL);
        b.goto_unless(is_cell, BranchHint::Likely, miss, &[]);
        let shape = b.load(fields::SHAPE, receiver);
        let line = Self::line(b, cache, shape, key);
        let cached_key = b.load(LINE_KEY, line);
        let is_same_key = b.compare(Condition::Equal, cached_key, key);
        b.goto_unless(is_same_key, BranchHint::Likely, miss, &[]);

        let vm = b.parameter(0);
        let epoch = b.load(EPOCH, vm);
        let action = b.load(LINE_ACTION, line);
        let flags = b.int_with(IntOp::And, action, (wanted.all | wanted.none).into());
        let mut differences = b.int_with(IntOp::Xor, flags, wanted.all.into());
        for (field, expected) in [(LINE_SHAPE, shape), (LINE_EPOCH, epoch)] {
            let cached = b.load(field, line);
            let difference = b.int(IntOp::Xor, cached, expected);
            differences = b.int(IntOp::Or, differences, difference);
        }
        let holds = b.is(differences, 0);
        b.goto_unless(holds, BranchHint::Likely, miss, &[]);
        Self { line, shape, action }
    }

    fn line(b: &mut Builder, cache: usize, shape: NodeId, key: NodeId) -> NodeId {
        let vm = b.parameter(0);
        let bits = b.convert(Conversion::Reinterpret, Rep::Word, key);
        let product = b.int_with(IntOp::Mul, bits, LineHash::KEY_FACTOR as i64);
        let high_half = b.int_with(IntOp::ShiftRightUnsigned, product, 32);
        let of_key = b.convert(Conversion::Truncate, Rep::Int32, high_half);
        let of_shape = b.int_with(IntOp::Mul, shape, LineHash::SHAPE_FACTOR.into());
        let mixed = b.int(IntOp::Add, of_shape, of_key);
        let hash = b.int_with(IntOp::ShiftRightUnsigned, mixed, LineHash::SHIFT.into());
        let mask = b.load(engine("mask", cache + layout::CACHE_MASK, Storage::Int32), vm);
        let index = b.int(IntOp::And, hash, mask);
        let index = b.convert(Conversion::ZeroExtend, Rep::Word, index);
        let offset = b.int_with(IntOp::Mul, index, layout::LINE_SIZE as i64);
        let lines = b.load(engine("lines", cache + layout::CACHE_LINES, Storage::Word), vm);
        b.int(IntOp::Add, lines, offset)
    }

    fn has_any(&self, b: &mut Builder, flags: u32) -> NodeId {
        let set = b.int_with(IntOp::And, self.action, flags.into());
        b.is_not(set, 0)
    }

    /// The base and the index of the line's slot in `holder`.
    fn slot(&self, b: &mut Builder, holder: NodeId) -> (NodeId, NodeId) {
        let is_out_of_line = self.has_any(b, Action::OUT_OF_LINE);
        let words = Action::OFFSET_SHIFT + size_of::<Value>().trailing_zeros();
        let index = b.int_with(IntOp::ShiftRightUnsigned, self.action, words.into());
        (slot_base(b, holder, is_out_of_line), index)
    }

    /// It has no branch, since one site meets own, inherited and missing properties in no order. The place of a missing
    /// one is the receiver's header.
    fn value(&self, b: &mut Builder, receiver: NodeId) -> NodeId {
        let is_inherited = self.has_any(b, Action::IN_HOLDER);
        let prototype = b.load(LINE_HOLDER, self.line);
        let holder = b.select(is_inherited, prototype, receiver);
        let (base, index) = self.slot(b, holder);
        let value = b.load_element(fields::ANY_SLOT, base, index);
        let is_missing = self.has_any(b, Action::ABSENT);
        let undefined = b.undefined();
        b.select(is_missing, undefined, value)
    }
}

/// The cache's answer. Without one it goes to `miss`.
fn cached_answer(b: &mut Builder, operands: [NodeId; 2], question: Question, miss: &mut Label) -> NodeId {
    let needs_runtime = match question {
        Question::Value => Action::ACCESSOR | Action::ARRAY_LENGTH,
        Question::PrivateValue => Action::ACCESSOR | Action::ABSENT,
        Question::Has | Question::HasOwn => 0,
    };
    let hit = Hit::find(b, layout::VM_LOAD_CACHE, operands, Wanted::none_of(needs_runtime), miss);
    let is_missing = match question {
        Question::Value | Question::PrivateValue => return hit.value(b, operands[0]),
        Question::Has => hit.has_any(b, Action::ABSENT),
        Question::HasOwn => hit.has_any(b, Action::ABSENT | Action::IN_HOLDER),
    };
    let is_there = b.not(is_missing);
    b.boxed(is_there)
}

/// The cache's answer, or else what `on_miss` gives.
fn cached_answer_or(
    b: &mut Builder,
    operands: [NodeId; 2],
    question: Question,
    on_miss: impl FnOnce(&mut Builder) -> NodeId,
) -> NodeId {
    let mut miss = Label::default();
    let mut done = Label::default();
    let answer = cached_answer(b, operands, question, &mut miss);
    b.goto(&mut done, &[answer]);
    b.bind(miss);
    let answer = on_miss(b);
    b.goto(&mut done, &[answer]);
    b.bind_value(done)
}

pub fn look_up(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let &[receiver, key, state] = b.graph.inputs(node) else { unreachable!("it has two operands and a state") };
    let question = Question::ALL[parameter(b, node) as usize];
    cached_answer_or(b, [receiver, key], question, |b| {
        let answer = if b.graph.is_op(node, &LOOK_UP_NAME) {
            natives::LOOK_UP_NAME.call(cx, b, &[receiver, key])
        } else {
            let question = b.int32(question as i32);
            natives::LOOK_UP_KEY.call(cx, b, &[receiver, key, question])
        };
        let is_answered = b.is_not(answer, Value::HOLE.bits());
        b.guard(is_answered, state, b.graph.speculation(node));
        answer
    })
}

pub fn probe(b: &mut Builder, node: NodeId) -> NodeId {
    let &[receiver, key] = b.graph.inputs(node) else { unreachable!("it has two operands") };
    let question = Question::ALL[parameter(b, node) as usize];
    cached_answer_or(b, [receiver, key], question, |b| b.value(Value::HOLE))
}

pub fn try_store(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let &[receiver, key, value] = b.graph.inputs(node) else { unreachable!("it has three operands") };
    let needs_runtime = Action::ACCESSOR | Action::GROWS;
    let (cache, wanted) = match Store::ALL[parameter(b, node) as usize] {
        Store::Assign | Store::AssignStrictly => (layout::VM_STORE_CACHE, Wanted::none_of(needs_runtime)),
        Store::AssignPrivate => (layout::VM_STORE_CACHE, Wanted::none_of(needs_runtime | Action::ABSENT)),
        Store::Define => (layout::VM_DEFINITION_CACHE, Wanted::none_of(needs_runtime)),
        Store::DefinePrivate => (layout::VM_DEFINITION_CACHE, Wanted { all: Action::ABSENT, none: needs_runtime }),
    };
    let mut miss = Label::default();
    let mut done = Label::default();
    let hit = Hit::find(b, cache, [receiver, key], wanted, &mut miss);
    let (base, index) = hit.slot(b, receiver);
    if cx.announces_stores {
        let is_unsaved = announcements::has_mark(b, receiver, layout::UNSAVED);
        b.goto_if(is_unsaved, BranchHint::Unlikely, &mut miss, &[]);
    }
    b.store_element(fields::ANY_SLOT, base, index, value);
    let adds = hit.has_any(b, Action::ABSENT);
    let target = b.load(LINE_TARGET, hit.line);
    let shape = b.select(adds, target, hit.shape);
    b.store(fields::SHAPE, receiver, shape);
    if b.graph.can_be(value, types::CELL) {
        remember_slot_if_old(cx, b, receiver, value, Slot { part: base, field: fields::ANY_SLOT, index: Some(index) });
    }
    let yes = b.boolean(true);
    b.goto(&mut done, &[yes]);
    b.bind(miss);
    let no = b.boolean(false);
    b.goto(&mut done, &[no]);
    b.bind_value(done)
}
