//! The inputs of phis that come from where an object is absent, and so can be anything.
//!
//! Each gets the value that costs its phi least: the constant that all other inputs are, or one of their type.

use rustc_hash::FxHashSet;

use super::walk::Walk;
use crate::{Builder, Graph, NodeId, Op, Rep, TypeBits};

/// Bounds the phis that one blank is followed through.
const MAX_PHIS: usize = 16;

fn placeholder(builder: &mut Builder, rep: Rep, types: TypeBits) -> NodeId {
    let bits = if rep == Rep::Tagged { builder.language.placeholder(types) } else { 0 };
    builder.constant(rep, bits)
}

impl Walk<'_, '_> {
    /// A value that nothing will look at.
    pub fn placeholder(&mut self, rep: Rep) -> NodeId {
        placeholder(self.builder, rep, TypeBits::ANY)
    }
}

/// The phis that `phi` takes its values from, and those values, unless there are too many.
fn sources(graph: &Graph, phi: NodeId, blanks: &FxHashSet<(NodeId, usize)>) -> Option<(Vec<NodeId>, Vec<NodeId>)> {
    let mut phis = vec![phi];
    let mut values = Vec::new();
    let mut next = 0;
    while let Some(&phi) = phis.get(next) {
        next += 1;
        for (index, &input) in graph.inputs(phi).iter().enumerate().skip(1) {
            let found = if *graph.op(input) == Op::Phi { &mut phis } else { &mut values };
            if !blanks.contains(&(phi, index)) && !found.contains(&input) {
                found.push(input);
            }
        }
        if phis.len() > MAX_PHIS {
            return None;
        }
    }
    Some((phis, values))
}

/// Gives a better value than its placeholder to each of these inputs of phis, where there is one.
pub(super) fn fill(builder: &mut Builder, blanks: &[(NodeId, usize)]) {
    let all: FxHashSet<(NodeId, usize)> = blanks.iter().copied().collect();
    for &(phi, index) in blanks {
        let graph = &*builder.graph;
        if *graph.op(phi) != Op::Phi {
            continue;
        }
        let Some((phis, values)) = sources(graph, phi, &all) else { continue };
        match values[..] {
            // Phis that go round a loop together would not fold by themselves.
            [only] if graph.constant(only).is_some() => {
                for index in 1..graph.inputs(phi).len() {
                    builder.graph.set_input(phi, index, only);
                }
            }
            _ if graph.rep(phi) == Rep::Tagged => {
                let types = values.iter().fold(TypeBits(0), |all, &value| all | graph.ty(value).bits);
                let value = placeholder(builder, Rep::Tagged, types);
                // A phi's type cannot widen.
                if phis.iter().all(|&phi| builder.graph.ty(phi).contains(builder.graph.ty(value))) {
                    builder.graph.set_input(phi, index, value);
                }
            }
            _ => {}
        }
    }
}
