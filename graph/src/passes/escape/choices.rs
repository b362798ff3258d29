//! Values that are one of several virtual objects, or an ordinary value, as only the running code knows.
//!
//! ```text
//! r = c ? { x: a } : null; if (r) use(r.x)    =>    f = Phi true, false; x = Phi a, _; if (f) use(x)
//! ```
//!
//! Each case has a flag, and wherever the choice is used exactly one flag is true. So a test of the choice is a test of
//! flags, a load selects among the fields, and an exit picks its case. The objects keep their identities: a store
//! through the choice shows under their own names too.

use smallvec::{SmallVec, smallvec};

use super::limits::{Limit, Name};
use super::standings::{Standing, State};
use super::walk::Walk;
use crate::graph::Inputs;
use crate::{Condition, IntOp, NodeId, Op, Rep, TypeBits};

/// A join makes no choice with more cases than this, since each load selects among all of them.
pub(super) const MAX_CASES: usize = 5;

/// The choice is `value`, an object or an ordinary value, if `flag` is true.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub flag: NodeId,
    pub value: NodeId,
}

pub(super) type Cases = SmallVec<[Case; 4]>;

#[derive(Clone)]
pub(super) struct Choice {
    /// Of the value at a join that it is, unless it comes from an access.
    pub name: Option<Name>,
    pub cases: Cases,
}

impl Walk<'_, '_> {
    /// Whether the ordinary `value` has no fields, so that no access can be of it.
    pub fn is_primitive(&self, value: NodeId) -> bool {
        self.builder.graph.ty(value).bits.is_within(self.builder.language.primitive_types())
    }

    /// The cases of any value, which are the same on all paths.
    pub fn cases(&mut self, value: NodeId) -> Cases {
        match self.choices.get(&value) {
            Some(choice) => choice.cases.clone(),
            None => smallvec![Case { flag: self.builder.boolean(true), value }],
        }
    }

    /// The cases of `value` on one path: those that are virtual there, and at most one for all the rest.
    pub fn cases_in(&mut self, state: &State, value: NodeId) -> (Cases, Option<Case>) {
        let mut virtuals = Cases::new();
        let mut other = None;
        let mut pending = self.cases(value);
        let mut next = 0;
        while let Some(&case) = pending.get(next) {
            next += 1;
            match state.get(&case.value) {
                Some(Standing::Virtual(_)) => self.add_object(&mut virtuals, case),
                Some(&Standing::Split(choice)) => {
                    for inner in self.cases(choice) {
                        pending.push(Case { flag: self.builder.int(IntOp::And, case.flag, inner.flag), ..inner });
                    }
                }
                _ => {
                    let value = self.real_value(state, case.value);
                    other = Some(self.either(other, Case { value, ..case }));
                }
            }
        }
        (virtuals, other)
    }

    /// Keeps each object in `cases` once.
    fn add_object(&mut self, cases: &mut Cases, case: Case) {
        match cases.iter_mut().find(|known| known.value == case.value) {
            Some(same) => same.flag = self.builder.int(IntOp::Or, same.flag, case.flag),
            None => cases.push(case),
        }
    }

    /// One case for two whose values are ordinary.
    pub fn either(&mut self, first: Option<Case>, second: Case) -> Case {
        let Some(first) = first else { return second };
        let flag = self.builder.int(IntOp::Or, first.flag, second.flag);
        Case { flag, value: self.builder.select(second.flag, second.value, first.value) }
    }

    /// The value that is each of `cases`, which may be choices themselves, where its flag is true.
    pub fn choose(&mut self, cases: &[Case]) -> NodeId {
        let mut objects = Cases::new();
        let mut other = None;
        for outer in cases {
            for inner in self.cases(outer.value) {
                let case = Case { flag: self.builder.int(IntOp::And, outer.flag, inner.flag), value: inner.value };
                if self.objects.contains_key(&case.value) {
                    self.add_object(&mut objects, case);
                } else {
                    other = Some(self.either(other, case));
                }
            }
        }
        objects.extend(other);
        if let [only] = objects[..] {
            return only.value;
        }
        let choice = self.stand_in(self.builder.graph.rep(objects[0].value), TypeBits::ANY);
        self.choices.insert(choice, Choice { name: None, cases: objects });
        choice
    }

    /// A node of which nothing is known but its `types`. No edit puts it where the program needs it.
    pub fn stand_in(&mut self, rep: Rep, types: TypeBits) -> NodeId {
        let node = self.builder.graph.create(Op::Parameter(u32::MAX), rep, &[], self.builder.origin);
        self.builder.graph.nodes[node.index()].ty.bits = types;
        node
    }

    /// A pure node has no place at which an object could be made real, so it is decided here or the object stays.
    pub fn decide_test(&mut self, state: &State, node: NodeId) {
        let graph = &*self.builder.graph;
        let inputs: Inputs =
            graph.inputs(node).iter().map(|input| self.values.get(input).copied().unwrap_or(*input)).collect();
        if !inputs.iter().any(|&input| self.is_tracked(input)) {
            return;
        }
        let outcome = match (*graph.op(node), &inputs[..]) {
            (Op::Compare(Condition::Equal), &[left, right]) => self.decide_equality(state, left, right),
            (op @ (Op::HasType(_) | Op::Custom(..)), &[value]) => self.decide_by_type(op, graph.rep(node), value),
            _ => None,
        };
        if let Some(outcome) = outcome {
            return self.replace(node, outcome);
        }
        for input in inputs {
            match self.choices.get(&input).and_then(|choice| choice.name) {
                Some(name) => self.limits.note(Limit::Real(name)),
                None => {
                    for case in self.cases(input) {
                        if let Some(object) = self.objects.get(&case.value) {
                            self.limits.note(Limit::Real(object.maker));
                        }
                    }
                }
            }
        }
    }

    /// What `op` gives for `value`, if the type of each object that it can be is enough to tell.
    fn decide_by_type(&mut self, op: Op, rep: Rep, value: NodeId) -> Option<NodeId> {
        let mut outcome = None;
        for case in self.cases(value) {
            let value = match self.objects.get(&case.value) {
                Some(object) => {
                    let types = self.builder.graph.layout(object.layout).types;
                    let operand = self.stand_in(self.builder.graph.rep(case.value), types);
                    let result = self.builder.add(op, rep, &[operand]);
                    self.builder.graph.constant(result).map(|_| result)?
                }
                None => self.builder.add(op, rep, &[case.value]),
            };
            outcome = Some(self.either(outcome, Case { value, ..case }));
        }
        outcome.map(|outcome| outcome.value)
    }

    fn decide_equality(&mut self, state: &State, left: NodeId, right: NodeId) -> Option<NodeId> {
        let rights = self.cases(right);
        let mut outcome = self.builder.boolean(false);
        for left in self.cases(left) {
            for right in &rights {
                let are_equal = self.are_equal(state, [left.value, right.value])?;
                let are_chosen = self.builder.int(IntOp::And, left.flag, right.flag);
                let holds = self.builder.int(IntOp::And, are_chosen, are_equal);
                outcome = self.builder.int(IntOp::Or, outcome, holds);
            }
        }
        Some(outcome)
    }

    /// Whether two values, neither of which is a choice, are the same.
    fn are_equal(&mut self, state: &State, values @ [left, right]: [NodeId; 2]) -> Option<NodeId> {
        if !values.iter().any(|value| self.objects.contains_key(value)) {
            return Some(self.builder.compare(Condition::Equal, left, right));
        }
        let is_never_new = |&value: &NodeId| {
            self.builder.graph.constant(value).is_some() || (!self.is_tracked(value) && self.is_primitive(value))
        };
        if left == right || values.iter().any(is_never_new) {
            return Some(self.builder.boolean(left == right));
        }
        // No other node can hold a virtual object, unless a join has taken or split its identity.
        let mut is_unshared = false;
        for value in values {
            match state.get(&value) {
                Some(Standing::Virtual(_)) => is_unshared = true,
                Some(&Standing::MergedInto(name)) => {
                    self.limits.note(Limit::Apart(name));
                    is_unshared = true;
                }
                Some(Standing::Split(_)) => return None,
                Some(Standing::Real(_)) | None => {}
            }
        }
        if is_unshared { Some(self.builder.boolean(false)) } else { None }
    }
}
