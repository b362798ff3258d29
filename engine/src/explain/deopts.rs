//! Says what a failed guard expected, and what came.

use fanjet_bytecode::Op as Instruction;
use fanjet_explain::{Deopt, DeoptKind};
use fanjet_optimizer::{Guess, Speculation};
use fanjet_runtime::{FeedbackCell, Root, Value, Vm};
use fanjet_typefeedback::{CallTargets, Observed};

use super::calls::{cell_of, is_call};
use super::catalog;
use super::decisions::shape;

/// A longer string is not quoted.
const QUOTED_STRING: usize = 32;

pub fn kind(guess: Guess) -> DeoptKind {
    match guess {
        Guess::NeverRuns => DeoptKind::NewCode,
        Guess::IntegerResult => DeoptKind::Overflow,
        Guess::Shape | Guess::Key | Guess::PlainProperty => DeoptKind::Shape,
        Guess::InBounds | Guess::ElementKind => DeoptKind::Elements,
        Guess::Target => DeoptKind::Target,
        _ => DeoptKind::Type,
    }
}

/// An exit that went back to an earlier instruction, and so did not hold the value that failed its guard. The
/// interpreter then meets that value, and the site's feedback tells what it was.
pub struct Unexplained {
    cell: Root,
    pc: u32,
    seen_before: Vec<String>,
}

impl Unexplained {
    /// Adds what the site has seen since.
    pub fn explain(self, vm: &mut Vm, deopt: &mut Deopt) {
        let cell = FeedbackCell::from_value(vm.rooted(&self.cell));
        let mut new = cell.and_then(|cell| seen(vm, cell, self.pc)).unwrap_or_default();
        vm.unroot(self.cell);
        new.retain(|seen| !self.seen_before.contains(seen));
        if !new.is_empty() {
            deopt.reason += &format!(", got {}", new.join(" and "));
        }
    }
}

/// The interpreter has not run the instruction again yet, so its feedback in `cell` is still what the code expected.
pub fn reason(
    vm: &mut Vm,
    cell: FeedbackCell,
    speculation: &Speculation,
    operands: &[Value],
) -> (String, Option<Unexplained>) {
    let guess = speculation.guess;
    let pc = speculation.origin.position;
    let mut seen_before = seen(vm, cell, pc).unwrap_or_default();
    seen_before.dedup();
    let is_about_first = matches!(guess, Guess::Shape | Guess::Target);
    let mut reason = match guess {
        Guess::NeverRuns => return (guess.to_string(), None),
        _ if is_about_first && !seen_before.is_empty() => format!("expected {}", seen_before.join(" or ")),
        _ => guess.to_string(),
    };
    if speculation.hoisted {
        reason += " throughout the loop";
    }
    if operands.is_empty() {
        return (reason, Some(Unexplained { cell: vm.root(cell.into()), pc, seen_before }));
    }
    let telling = if is_about_first { &operands[..1] } else { operands };
    let came = telling.iter().map(|&value| describe(vm, value)).collect::<Vec<_>>().join(" and ");
    let another = match guess {
        Guess::Target if seen_before.contains(&came) => "another closure of ",
        Guess::Shape if seen_before.contains(&came) => "another shape that reads ",
        _ => "",
    };
    (format!("{reason}, got {another}{came}"), None)
}

/// What the feedback of one instruction holds, in words.
fn seen(vm: &mut Vm, cell: FeedbackCell, pc: u32) -> Option<Vec<String>> {
    use Instruction::{Compare, DefineKeyed, DefineNamed, LoadKeyed, LoadNamed, StoreKeyed, StoreNamed};
    let instruction = cell.code()?.ops[pc as usize];
    let vector = &cell.linked(vm)?.vector;
    let slot = instruction.slot()?.index();
    let is_arithmetic = instruction.as_binary().is_some() || instruction.as_unary().is_some();
    match instruction {
        LoadNamed { .. }
        | StoreNamed { .. }
        | DefineNamed { .. }
        | LoadKeyed { .. }
        | StoreKeyed { .. }
        | DefineKeyed { .. } => {
            let observed = vector.properties[slot].observed;
            let shapes = vector.properties[slot].shapes().collect::<Vec<_>>();
            let notes = OBSERVATIONS.iter().filter(|(flag, _)| observed.contains(*flag)).map(|&(_, note)| note.into());
            Some(shapes.into_iter().map(|id| shape(vm, id)).chain(notes).collect())
        }
        _ if is_call(instruction) => match vector.calls[slot].targets() {
            CallTargets::Closures(words) | CallTargets::Cells(words) => {
                Some(words.into_iter().filter_map(cell_of).map(catalog::name).collect())
            }
            CallTargets::Megamorphic => Some(vec!["many functions".into()]),
        },
        _ if is_arithmetic || matches!(instruction, Compare { .. }) || instruction.as_compare_jump().is_some() => {
            let types = [(vector.operands[slot].operands(), ""), (vector.operands[slot].result, " as the result")];
            let names = types
                .iter()
                .flat_map(|(types, role)| types.iter_names().map(move |(name, _)| name.to_lowercase() + role));
            Some(names.collect())
        }
        _ => None,
    }
}

const OBSERVATIONS: [(Observed, &str); 11] = [
    (Observed::MEGAMORPHIC, "many shapes"),
    (Observed::STRING, "a string"),
    (Observed::NUMBER, "a number"),
    (Observed::BOOLEAN, "a boolean"),
    (Observed::DOUBLE_KEY, "a floating-point index"),
    (Observed::MANY_NAMES, "several keys"),
    (Observed::OUT_OF_BOUNDS, "an index out of bounds"),
    (Observed::APPEND, "a store past the end"),
    (Observed::HOLE, "a hole"),
    (Observed::DOUBLE_ELEMENTS, "an array of doubles"),
    (Observed::ANY_ELEMENTS, "an array of mixed values"),
];

fn describe(vm: &mut Vm, value: Value) -> String {
    match (value.as_string(), value.as_function(), value.as_array(), value.as_object()) {
        (Some(string), ..) if string.len() > QUOTED_STRING => "a string".into(),
        (Some(_), ..) => format!("the string {value:?}"),
        (_, Some(function), ..) => catalog::name(function.cell()),
        (_, _, Some(array), _) => format!("an array of length {}", array.len()),
        (.., Some(object)) => shape(vm, object.shape()),
        _ => format!("{value:?}"),
    }
}
