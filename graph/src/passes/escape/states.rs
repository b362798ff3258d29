//! Rewrites frame states, so that an exit can build the virtual objects in them.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::standings::{Standing, State, contents};
use super::walk::Walk;
use crate::exits::choice_layout;
use crate::schedule::after_inputs;
use crate::{NodeId, Op, Rep, Traits};

/// The virtual objects and choices that one exit has to know.
#[derive(Default)]
struct Found {
    in_order: Vec<NodeId>,
    all: FxHashSet<NodeId>,
}

impl Walk<'_, '_> {
    /// `exit`, with each virtual object in it described.
    pub fn describe_exit(&mut self, state: &State, exit: NodeId) -> NodeId {
        let mut found = Found::default();
        let rewritten = self.describe_state(state, exit, &mut found);
        if found.in_order.is_empty() {
            return rewritten;
        }
        let graph = &*self.builder.graph;
        let mut parts =
            if *graph.op(rewritten) == Op::ExitState { graph.inputs(rewritten).to_vec() } else { vec![rewritten] };
        let mut next = 0;
        while let Some(&object) = found.in_order.get(next) {
            next += 1;
            let mut values: SmallVec<[NodeId; 16]> = smallvec::smallvec![object];
            let layout = match contents(state, object) {
                Some(contents) => {
                    values.extend_from_slice(&contents[..contents.len() - 1]);
                    self.objects[&object].layout
                }
                None => {
                    let cases = &self.choices[&object].cases;
                    values.extend(cases.iter().flat_map(|case| [case.flag, case.value]));
                    self.builder.graph.add_layout(choice_layout(cases.len()))
                }
            };
            for value in &mut values {
                *value = self.describe_value(state, *value, &mut found);
            }
            parts.push(self.builder.add(Op::ObjectState(layout), Rep::None, &values));
        }
        self.builder.add(Op::ExitState, Rep::None, &parts)
    }

    fn describe_state(&mut self, state: &State, root: NodeId, found: &mut Found) -> NodeId {
        let graph = &*self.builder.graph;
        let may_hold_objects = |node: NodeId| {
            self.reach.concerns(node)
                && graph.has(node, Traits::STATE)
                && !self.states_without_objects.contains(node.index())
        };
        if !may_hold_objects(root) {
            return root;
        }
        let mut order = Vec::new();
        after_inputs(graph, root, &mut order, may_hold_objects);

        let reach = self.reach;
        let mut rewritten: FxHashMap<NodeId, NodeId> = FxHashMap::with_capacity_and_hasher(order.len(), FxBuildHasher);
        for node in order {
            let mut inputs = SmallVec::<[NodeId; 32]>::from_slice(self.builder.graph.inputs(node));
            for input in inputs.iter_mut().filter(|input| reach.concerns(**input)) {
                *input = match self.builder.graph.has(*input, Traits::STATE) {
                    true => rewritten.get(input).copied().unwrap_or(*input),
                    false => self.describe_value(state, *input, found),
                };
            }
            if inputs[..] == *self.builder.graph.inputs(node) {
                self.states_without_objects.grow_and_insert(node.index());
            } else {
                rewritten.insert(node, self.builder.add(*self.builder.graph.op(node), Rep::None, &inputs));
            }
        }
        rewritten.get(&root).copied().unwrap_or(root)
    }

    fn describe_value(&mut self, state: &State, node: NodeId, found: &mut Found) -> NodeId {
        let value = self.resolve(state, node);
        if !self.is_tracked(value) {
            return node;
        }
        if let Some(&Standing::Split(choice)) = state.get(&value) {
            return self.describe_value(state, choice, found);
        }
        if !self.choices.contains_key(&value) && contents(state, value).is_none() {
            return self.real_value(state, value);
        }
        if found.all.insert(value) {
            found.in_order.push(value);
        }
        self.builder.add(Op::VirtualObject(value.0), Rep::None, &[])
    }
}
