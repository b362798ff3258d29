//! Puts one compilation's allocations, choices and megamorphic sites in terms of the source.

use std::collections::BTreeMap;

use fanjet_bytecode::Op as Instruction;
use fanjet_explain::{Allocation, Choice, ChoiceKind, Escape, EscapeKind, MegamorphicSite, Place};
use fanjet_graph::{Op, Origin};
use fanjet_optimizer::{Chosen, Optimized, function_name};
use fanjet_runtime::{FeedbackCell, PropertyKey, ShapeId, Vm};
use fanjet_typefeedback::IcState;

use super::catalog::{Catalog, FunctionId};
use super::sample_points::calling_origins;

/// A large shape shows this many keys from each end. Shapes of one class mostly differ in their last keys.
const SHOWN_KEYS: usize = 3;

/// One copy of a function's body in a compilation.
pub struct Body {
    pub function: FunctionId,
    /// Alive only while the compilation's code is.
    pub cell: FeedbackCell,
    /// The call that it replaced.
    pub call: Option<Origin>,
}

/// The bodies of one compilation, by the `inlining` of its origins.
pub struct Bodies(pub Vec<Body>);

impl Bodies {
    pub fn new(catalog: &mut Catalog, optimized: &Optimized) -> Self {
        let bodies = optimized.tables.inlined.iter();
        Self(bodies.map(|body| Body { function: catalog.id(body.cell), cell: body.cell, call: body.call }).collect())
    }

    pub fn of(&self, origin: Origin) -> &Body {
        &self.0[origin.inlining as usize]
    }

    pub fn instruction(&self, catalog: &Catalog, origin: Origin) -> Instruction {
        catalog.code(self.of(origin).function).ops[origin.position as usize]
    }

    /// The nearest place in the program's own code: what a built-in does is blamed on its caller.
    pub fn place(&self, catalog: &Catalog, origin: Origin) -> Place {
        let mut outwards = std::iter::successors(Some(origin), |&origin| self.of(origin).call);
        let own = outwards.find(|&origin| !catalog.code(self.of(origin).function).self_hosted).unwrap_or(origin);
        catalog.place(self.of(own).function, own.position)
    }
}

pub fn allocations(catalog: &Catalog, bodies: &Bodies, optimized: &Optimized) -> Vec<Allocation> {
    let report = &optimized.report.allocations;
    let mut escapes: BTreeMap<(u32, u32, &str), Vec<Escape>> = BTreeMap::new();
    for &(what, origin) in report.removed.iter().chain(optimized.graph.unused_allocations()) {
        escapes.entry((origin.inlining, origin.position, what)).or_default();
    }
    for kept in &report.kept {
        let is_call = super::calls::is_call(bodies.instruction(catalog, kept.escapes_at));
        let kind = match kept.cause {
            Op::Store(_) | Op::StoreElement(_) | Op::Barrier | Op::Allocate(_) | Op::CreateClosure(..) => {
                EscapeKind::Stored
            }
            Op::Return => EscapeKind::Returned,
            Op::Phi | Op::Merge | Op::Loop | Op::Goto => EscapeKind::Merged,
            _ if is_call => EscapeKind::Passed,
            _ => EscapeKind::Used,
        };
        let all = escapes.entry((kept.origin.inlining, kept.origin.position, kept.name)).or_default();
        all.push(Escape { kind, place: bodies.place(catalog, kept.escapes_at) });
    }
    let allocation = |((inlining, position, what), mut escapes): ((u32, u32, &str), Vec<Escape>)| {
        escapes.sort();
        escapes.dedup();
        let place = bodies.place(catalog, Origin { inlining, position });
        Allocation { what: what.into(), place, removed: escapes.is_empty(), escapes }
    };
    escapes.into_iter().map(allocation).collect()
}

/// Copies of one instruction that fared alike are listed once.
pub fn choices(catalog: &Catalog, bodies: &Bodies, optimized: &Optimized) -> Vec<Choice> {
    let describe = |choice: &fanjet_optimizer::Choice| {
        let kind = match choice.chosen {
            Chosen::Fused(_) => ChoiceKind::ChainFused,
            Chosen::Unfused(_) => ChoiceKind::ChainNotFused,
            Chosen::GoesOn => ChoiceKind::AwaitGoesOn,
            Chosen::AlwaysWaited | Chosen::PromiseChanged => ChoiceKind::AwaitSuspends,
        };
        Choice { kind, place: bodies.place(catalog, choice.origin), reason: choice.chosen.to_string() }
    };
    let mut choices: Vec<Choice> = optimized.report.choices.iter().map(describe).collect();
    choices.sort_by(|a, b| (&a.place, &a.reason).cmp(&(&b.place, &b.reason)));
    choices.dedup();
    choices
}

/// The optimizer lists the loads of one name. Stores and keyed accesses are found by their feedback.
pub fn megamorphic_sites(
    vm: &mut Vm,
    catalog: &Catalog,
    bodies: &Bodies,
    optimized: &Optimized,
) -> Vec<MegamorphicSite> {
    let mut origins: Vec<Origin> = calling_origins(&optimized.graph).into_iter().collect();
    origins.sort_unstable_by_key(|origin| (origin.inlining, origin.position));
    let site = |origin: Origin| {
        let body = bodies.of(origin);
        let instruction = bodies.instruction(catalog, origin);
        let name = |name: fanjet_bytecode::NameId| &catalog.code(body.function).names[name.index()];
        let listed = optimized.report.megamorphic.iter().find(|site| site.origin == origin);
        let access = match instruction {
            Instruction::LoadNamed { name: key, .. } if listed.is_some() => format!("load of `{}`", name(key)),
            Instruction::StoreNamed { name: key, .. } => format!("store to `{}`", name(key)),
            Instruction::LoadKeyed { .. } => "keyed load".into(),
            Instruction::StoreKeyed { .. } => "keyed store".into(),
            _ if listed.is_some() => "load".into(),
            _ => return None,
        };
        let state = body.cell.linked(vm)?.vector.properties[instruction.slot()?.index()].state();
        let mut ids: Vec<ShapeId> = listed.iter().flat_map(|site| &site.shapes).copied().collect();
        // The stub cache also knows the shapes to which a store has added the name.
        if let Instruction::LoadNamed { name, .. } = instruction {
            let key = body.cell.linked(vm)?.names[name.index()];
            ids.retain(|&id| has_property(vm, id, key));
        }
        let mut shapes: Vec<String> = ids.into_iter().map(|id| shape(vm, id)).collect();
        shapes.sort();
        (state == IcState::Megamorphic).then(|| MegamorphicSite {
            access,
            place: bodies.place(catalog, origin),
            shapes,
        })
    };
    origins.into_iter().filter_map(site).collect()
}

fn has_property(vm: &mut Vm, id: ShapeId, key: PropertyKey) -> bool {
    let shape = vm.shape(id);
    let is_own = (0..shape.slot_count()).filter_map(|index| shape.property_at(index)).any(|(own, _)| own == key);
    // An inherited getter cannot be seen without running it, so only the plainest objects are ruled out.
    is_own || shape.prototype().is_some_and(|prototype| vm.shape(prototype.shape()).prototype().is_some())
}

/// A shape as its class and keys, such as `Point {x, y}`.
pub fn shape(vm: &mut Vm, id: ShapeId) -> String {
    let shape = vm.shape(id);
    let keys = (0..shape.slot_count()).filter_map(|index| shape.property_at(index));
    let mut keys: Vec<String> = keys.map(|(key, _)| key.to_string()).collect();
    if keys.len() > 2 * SHOWN_KEYS + 1 {
        let middle = SHOWN_KEYS..keys.len() - SHOWN_KEYS;
        keys.splice(middle.clone(), [format!("({} more)", middle.len())]);
    }
    let prototype = shape.prototype();
    let class = vm.without_collection(|vm| prototype?.peek(vm, vm.names.constructor)?.as_function());
    let class = class.map(|class| function_name(class.cell())).filter(|name| name != "Object");
    format!("{}{{{}}}", class.map(|name| name + " ").unwrap_or_default(), keys.join(", "))
}
