//! The operators of [`crate::strings`], as their quick cases and calls for the rest.

use fanjet_graph::{BranchHint, Builder, Condition, Conversion, Field, FieldFlags, IntOp, Label, NodeId, Op, Rep};
use fanjet_runtime::layout;

use crate::compilation::Compilation;
use crate::known_cells::KnownString;
use crate::natives::{self, Native, SPILL};
use crate::strings::{CHARACTER, COMPARABLE, CONCATENATION, INTERNED, STRING_ORDER, SUBSTRING, rope};
use crate::values::JsValues;
use crate::{fields, types};

/// The `data` of a string that knows its atom. It stands for the atom, which is a value and borrows nothing.
const ATOM_DATA: Field = Field { name: "atom's characters", flags: FieldFlags::empty(), ..fields::STRING_DATA };

/// It leaves allocations and spills, so it comes before the rest of lowering.
pub fn lower_strings(cx: &Compilation, b: &mut Builder) {
    for node in b.graph.nodes().collect::<Vec<_>>() {
        let Op::Custom(operator, parameter) = *b.graph.op(node) else { continue };
        match *b.graph.inputs(node).to_vec() {
            [code_point] if operator == &CHARACTER => b.splice(node, |b| character(cx, b, code_point)),
            [string] if operator == &INTERNED => b.splice(node, |b| interned(cx, b, string)),
            [value] if operator == &COMPARABLE => {
                let atoms = compared_atoms(cx, b, node);
                b.splice(node, |b| comparable(cx, b, value, parameter != 0, atoms.as_deref()));
            }
            [left, right] if operator == &STRING_ORDER => b.splice(node, |b| order(cx, b, left, right)),
            [length, string, start] if operator == &SUBSTRING => {
                b.splice(node, |b| natives::SUBSTRING.call(cx, b, &[string, start, length]));
            }
            [length, left, right] if operator == &CONCATENATION => {
                b.splice(node, |b| concatenation(cx, b, length, left, right));
            }
            [_, ref pieces @ ..] if operator == &CONCATENATION => b.splice(node, |b| {
                let count = b.word(pieces.len() as u64);
                let address = b.custom(&SPILL, 0, pieces);
                natives::CONCATENATE_ALL.call(cx, b, &[count, address])
            }),
            _ => {}
        }
    }
}

fn character(cx: &Compilation, b: &mut Builder, code_point: NodeId) -> NodeId {
    let vm = b.parameter(0);
    let is_latin1 = b.compare_with(Condition::Below, code_point, 256);
    b.choose(
        is_latin1,
        BranchHint::Likely,
        |b| b.load_element(fields::SINGLE_CHARACTERS, vm, code_point),
        |b| natives::CHARACTER_ATOM.call(cx, b, &[code_point]),
    )
}

fn has_flag(b: &mut Builder, string: NodeId, flag: u8) -> NodeId {
    let flags = b.load(fields::STRING_FLAGS, string);
    let set = b.int_with(IntOp::And, flags, flag.into());
    b.is_not(set, 0)
}

fn known_atom(b: &mut Builder, string: NodeId) -> NodeId {
    let data = b.load(ATOM_DATA, string);
    let address = b.int_with(IntOp::Sub, data, layout::STRING_TAIL as i64);
    b.convert(Conversion::Reinterpret, Rep::Tagged, address)
}

fn interned(cx: &Compilation, b: &mut Builder, string: NodeId) -> NodeId {
    let is_known = has_flag(b, string, layout::KNOWS_ATOM);
    b.choose(is_known, BranchHint::Likely, |b| known_atom(b, string), |b| natives::INTERN.call(cx, b, &[string]))
}

/// All that `node` is compared with, unless a phi hides some of that.
fn compared_atoms(cx: &Compilation, b: &Builder, node: NodeId) -> Option<Vec<KnownString>> {
    let atom_of = |&user: &NodeId| match b.graph.op(user) {
        Op::Compare(Condition::Equal) => {
            b.graph.inputs(user).iter().find_map(|&input| cx.constant_string(b.graph, input))
        }
        _ => None,
    };
    b.graph.uses(node).iter().map(atom_of).collect()
}

/// A string that does not know its atom stands for itself, unless it is as long as one of `atoms`.
fn comparable(
    cx: &Compilation,
    b: &mut Builder,
    value: NodeId,
    is_string: bool,
    atoms: Option<&[KnownString]>,
) -> NodeId {
    let mut done = Label::default();
    if !is_string {
        let is_string = b.has_type(value, types::STRING);
        b.goto_unless(is_string, BranchHint::None, &mut done, &[value]);
    }
    let is_known = has_flag(b, value, layout::KNOWS_ATOM);
    b.when(is_known, BranchHint::Likely, |b| {
        let atom = known_atom(b, value);
        b.goto(&mut done, &[atom]);
    });
    let length = b.load(fields::STRING_LENGTH, value);
    if let Some(&[only]) = atoms {
        let is_as_long = b.is(length, only.length as u64);
        b.goto_unless(is_as_long, BranchHint::None, &mut done, &[value]);
        let atom = b.value(only.handle);
        let is_equal = natives::STRINGS_EQUAL.call(cx, b, &[value, atom]);
        let is_equal = b.is_not(is_equal, 0);
        let result = b.select(is_equal, atom, value);
        b.goto(&mut done, &[result]);
        return b.bind_value(done);
    }
    let is_short = b.compare_with(Condition::Below, length, layout::MAX_COMPARED_ATOM as u64 + 1);
    b.goto_unless(is_short, BranchHint::None, &mut done, &[value]);
    if let Some(atoms) = atoms {
        let lengths = b.word(atoms.iter().fold(0, |lengths, atom| lengths | 1 << atom.length));
        let position = b.convert(Conversion::ZeroExtend, Rep::Word, length);
        let shifted = b.int(IntOp::ShiftRightUnsigned, lengths, position);
        let bit = b.int_with(IntOp::And, shifted, 1);
        let has_other_length = b.is(bit, 0);
        b.goto_if(has_other_length, BranchHint::None, &mut done, &[value]);
    }
    let found = natives::FIND_ATOM.call(cx, b, &[value]);
    b.goto(&mut done, &[found]);
    b.bind_value(done)
}

/// The first code units mostly decide.
fn order(cx: &Compilation, b: &mut Builder, left: NodeId, right: NodeId) -> NodeId {
    let mut done = Label::default();
    let mut undecided = Label::default();
    let [first, second] = [left, right].map(|string| first_unit(cx, b, string, &mut undecided));
    let difference = b.int(IntOp::Sub, first, second);
    let differ = b.is_not(difference, 0);
    b.goto_if(differ, BranchHint::Likely, &mut done, &[difference]);
    b.goto(&mut undecided, &[]);
    b.bind(undecided);
    let order = natives::COMPARE_STRINGS.call(cx, b, &[left, right]);
    b.goto(&mut done, &[order]);
    b.bind_value(done)
}

/// Goes to `other` unless `string` is flat, Latin-1 and not empty.
fn first_unit(cx: &Compilation, b: &mut Builder, string: NodeId, other: &mut Label) -> NodeId {
    if let Some(unit) = cx.constant_string(b.graph, string).and_then(|constant| constant.first_unit) {
        return b.int32(unit.into());
    }
    let data = b.load(fields::STRING_DATA, string);
    let length = b.load(fields::STRING_LENGTH, string);
    let is_rope = b.is(data, 0);
    let is_empty = b.is(length, 0);
    let is_wide = has_flag(b, string, layout::TWO_BYTE);
    for is_unusual in [is_rope, is_empty, is_wide] {
        b.goto_if(is_unusual, BranchHint::Unlikely, other, &[]);
    }
    let start = b.int32(0);
    b.load_element(fields::LATIN1_UNIT, data, start)
}

fn concatenation(cx: &Compilation, b: &mut Builder, length: NodeId, left: NodeId, right: NodeId) -> NodeId {
    let mut done = Label::default();
    let mut copied = Label::default();
    let is_short = b.compare_with(Condition::Below, length, layout::MIN_LINKED_LENGTH as u64);
    b.goto_if(is_short, BranchHint::None, &mut copied, &[]);
    for half in [left, right] {
        let half_length = b.load(fields::STRING_LENGTH, half);
        let is_empty = b.is(half_length, 0);
        b.goto_if(is_empty, BranchHint::None, &mut copied, &[]);
    }
    let linked = rope(cx, b, length, left, right);
    b.goto(&mut done, &[linked]);
    b.bind(copied);
    let flat = natives::CONCATENATE.call(cx, b, &[left, right]);
    b.goto(&mut done, &[flat]);
    b.bind_value(done)
}
