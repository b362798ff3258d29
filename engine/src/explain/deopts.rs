//! Says what a failed guard expected, and what came.

use fanjet_bytecode::Op as Instruction;
use fanjet_explain::DeoptKind;
use fanjet_optimizer::{Guess, Speculation};
use fanjet_runtime::{Value, Vm};

use super::catalog::{self, Catalog};
use super::decisions::{Bodies, shape};

/// A longer string is not quoted.
const QUOTED_STRING: usize = 32;

pub fn kind(guess: Guess) -> DeoptKind {
    match guess {
        Guess::NeverRuns => DeoptKind::NewCode,
        Guess::IntegerResult => DeoptKind::Overflow,
        Guess::Shape | Guess::Key => DeoptKind::Shape,
        Guess::InBounds | Guess::ElementKind => DeoptKind::Elements,
        Guess::Target => DeoptKind::Target,
        _ => DeoptKind::Type,
    }
}

/// The interpreter has not run the instruction again yet, so its feedback is still what the code expected.
pub fn reason(
    vm: &mut Vm,
    catalog: &Catalog,
    bodies: &Bodies,
    speculation: &Speculation,
    operands: &[Value],
) -> String {
    let Speculation { guess, origin, hoisted, .. } = *speculation;
    let mut reason = guess.to_string();
    if let (Guess::Shape, Instruction::LoadNamed { slot, .. } | Instruction::StoreNamed { slot, .. }, Some(linked)) =
        (guess, bodies.instruction(catalog, origin), bodies.of(origin).cell.linked(vm))
    {
        let seen: Vec<_> = linked.vector.properties[slot.index()].shapes().collect();
        if !seen.is_empty() {
            reason = format!("expected {}", seen.into_iter().map(|id| shape(vm, id)).collect::<Vec<_>>().join(" or "));
        }
    }
    let telling = match guess {
        Guess::NeverRuns => 0,
        Guess::Shape | Guess::Target => 1,
        _ => operands.len(),
    };
    let came: Vec<String> = operands.iter().take(telling).map(|&value| describe(vm, value)).collect();
    if !came.is_empty() {
        reason += &format!(", got {}", came.join(" and "));
    }
    if hoisted {
        reason += " (tested before its loop)";
    }
    reason
}

fn describe(vm: &mut Vm, value: Value) -> String {
    match (value.as_string(), value.as_function(), value.as_array(), value.as_object()) {
        (Some(string), ..) if string.len() > QUOTED_STRING => "a string".into(),
        (Some(_), ..) => format!("the string {value:?}"),
        (_, Some(function), ..) => format!("the function {}", catalog::name(function.cell())),
        (_, _, Some(array), _) => format!("an array of length {}", array.len()),
        (.., Some(object)) => shape(vm, object.shape()),
        _ => format!("{value:?}"),
    }
}
