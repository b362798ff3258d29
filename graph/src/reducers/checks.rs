//! Removes guards and overflow checks whose outcome is known.
//!
//! A guard goes only once its condition is a constant. The loads that it protected take a `Proof`, which stays where it
//! is, so they cannot rise into the gap. An overflow check goes if the operands' ranges leave it no way to fail, as in
//! `(x & 255) + 1`.

use crate::{Builder, Graph, IntOp, NodeId, Op, Reducer, Reduction, Type};

pub(super) struct Checks;

impl Reducer for Checks {
    fn name(&self) -> &'static str {
        "checks"
    }

    fn reduce(&self, builder: &mut Builder, node: NodeId) -> Reduction {
        let graph = &*builder.graph;
        match *graph.op(node) {
            Op::Guard => match graph.constant(graph.input(node, 0)) {
                Some(0) => Reduction::AlwaysExits,
                Some(_) => Reduction::Replace(Graph::NOTHING),
                None => Reduction::Unchanged,
            },
            Op::Checked(op) => {
                let &[left, right, state] = graph.inputs(node) else { return Reduction::Unchanged };
                let is_constant = |operand| graph.constant(operand).is_some();
                if Type::arithmetic(op, graph.ty(left), graph.ty(right)).fits_int32() {
                    Reduction::Replace(builder.int(op.exact(), left, right))
                } else if op != IntOp::Sub && is_constant(left) && !is_constant(right) {
                    // Counters are recognized by a constant on the right.
                    let rep = graph.rep(node);
                    let speculation = graph.speculation(node);
                    Reduction::Replace(builder.add_speculative(
                        Op::Checked(op),
                        rep,
                        &[right, left, state],
                        speculation,
                    ))
                } else {
                    Reduction::Unchanged
                }
            }
            _ => Reduction::Unchanged,
        }
    }
}
