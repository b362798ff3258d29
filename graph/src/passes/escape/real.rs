//! Allocates virtual objects where they escape.

use std::rc::Rc;

use super::Edit;
use super::choices::Case;
use super::limits::Limit;
use super::standings::{Contents, Standing, State, contents};
use super::walk::{Object, Walk};
use crate::graph::Inputs;
use crate::{BranchHint, Builder, Graph, NodeId, Op, Operator, Origin, Regions, Rep, Traits, typer};

/// `(flag, node, otherwise)` The value of the fixed `node` before it, which may run only if the flag is true.
///
/// The blocks must not change during the walk, and dead code goes more easily without a branch around it. So the branch
/// is built last.
static ONLY_IF: Operator = Operator::fixed("OnlyIf", Rep::Tagged, Traits::REMOVABLE, Regions::NONE);

/// `(flag, node)` Likewise for a store or a barrier.
static DO_IF: Operator = Operator::fixed("DoIf", Rep::None, Traits::FIXED, Regions::NONE);

/// An object whose fields are being made real.
struct Waiting {
    object: NodeId,
    contents: Contents,
    /// The real values of its first fields.
    inputs: Inputs,
}

impl Walk<'_, '_> {
    fn first_virtual(&self, state: &State, value: NodeId) -> Option<NodeId> {
        match state.get(&value) {
            Some(Standing::Virtual(_)) => Some(value),
            Some(&Standing::Split(choice)) => self.first_virtual(state, choice),
            _ => self.choices.get(&value)?.cases.iter().find_map(|case| self.first_virtual(state, case.value)),
        }
    }

    /// If `value` can be an object that is virtual, marks that as real but not yet allocated.
    fn start(&self, state: &mut State, value: NodeId) -> Option<Waiting> {
        let object = self.first_virtual(state, value)?;
        let waiting = Waiting { object, contents: Rc::clone(contents(state, object)?), inputs: Inputs::new() };
        state.insert(object, Standing::Real(Graph::NOTHING));
        Some(waiting)
    }

    /// The real value of `value`, allocating it and what it refers to just before `place` if they are virtual.
    ///
    /// An object is allocated after those in its fields. A field that leads back to an object that is still waiting
    /// for that starts as zero, and is stored at the end.
    pub fn make_real(&mut self, state: &mut State, value: NodeId, place: NodeId) -> NodeId {
        let mut waiting: Vec<Waiting> = Vec::new();
        let mut cycles = Vec::new();
        loop {
            let Some(top) = waiting.last_mut() else {
                match self.start(state, value) {
                    Some(next) => waiting.push(next),
                    None => break,
                }
                continue;
            };
            let index = top.inputs.len();
            let content = top.contents[index];
            if index + 1 == top.contents.len() {
                self.allocate(state, top.object, &top.inputs, content, place);
                waiting.pop();
                continue;
            }
            if let Some(inner) = self.start(state, content) {
                waiting.push(inner);
                continue;
            }
            let mut real = self.real_value(state, content);
            if real == Graph::NOTHING {
                let Object { layout, maker, .. } = self.objects[&top.object];
                // The store would need a branch of its own.
                if self.builder.graph.constant(top.contents[top.contents.len() - 1]) != Some(1) {
                    self.limits.note(Limit::Real(maker));
                }
                let field = self.builder.graph.layout(layout).fields[index];
                cycles.push((top.object, field, content));
                real = self.builder.constant(field.storage.rep(), 0);
            }
            top.inputs.push(real);
        }
        let origin = self.builder.graph.origin(place);
        for (owner, field, target) in cycles {
            let owner = self.real_value(state, owner);
            let target = self.real_value(state, target);
            self.insert(Op::Store(field), Rep::None, &[owner, target], place, origin);
            self.insert(Op::Barrier, Rep::None, &[owner, target, owner], place, origin);
        }
        self.real_value(state, value)
    }

    /// The node for a value that is not virtual, or nothing if it is still waiting to be allocated.
    pub fn real_value(&mut self, state: &State, value: NodeId) -> NodeId {
        if self.choices.contains_key(&value) {
            let mut all = None;
            for case in self.cases(value) {
                let value = self.real_value(state, case.value);
                if value == Graph::NOTHING {
                    return value;
                }
                all = Some(self.either(all, Case { value, ..case }));
            }
            return all.map_or(value, |all| all.value);
        }
        match state.get(&value) {
            Some(&Standing::Real(real)) => real,
            Some(&Standing::Split(choice)) => self.real_value(state, choice),
            Some(&Standing::MergedInto(name)) => {
                self.limits.note(Limit::Apart(name));
                // The walk will be made again. Until then it must not be taken for an object.
                self.placeholder(self.builder.graph.rep(value))
            }
            Some(Standing::Virtual(_)) | None => value,
        }
    }

    fn allocate(&mut self, state: &mut State, object: NodeId, inputs: &[NodeId], presence: NodeId, place: NodeId) {
        let Object { layout, ref sources, .. } = self.objects[&object];
        let origin = self.builder.graph.origin(sources[0]);
        let real = self.insert(Op::Allocate(layout), self.builder.graph.rep(object), inputs, place, origin);
        let real = self.only_if(presence, real, None, place);
        state.insert(object, Standing::Real(real));
        self.escapes.push((object, place));
    }

    pub fn insert(&mut self, op: Op, rep: Rep, inputs: &[NodeId], place: NodeId, origin: Origin) -> NodeId {
        let node = self.builder.graph.create(op, rep, inputs, origin);
        typer::retype(self.builder.graph, self.builder.language, node);
        self.edits.push(Edit::InsertBefore(place, node));
        node
    }

    /// Inserts before `place` a store or a barrier that is to run only if `flag` is true.
    pub fn do_if(&mut self, flag: NodeId, op: Op, inputs: &[NodeId], place: NodeId) {
        let origin = self.builder.graph.origin(place);
        let node = self.insert(op, Rep::None, inputs, place, origin);
        self.insert(Op::Custom(&DO_IF, 0), Rep::None, &[flag, node], place, origin);
    }

    /// The value of `node`, which has just been inserted before `place`, and is to run only if `flag` is true.
    pub fn only_if(&mut self, flag: NodeId, node: NodeId, otherwise: Option<NodeId>, place: NodeId) -> NodeId {
        if self.builder.graph.constant(flag) == Some(1) {
            return node;
        }
        let rep = self.builder.graph.rep(node);
        let otherwise = otherwise.unwrap_or_else(|| self.placeholder(rep));
        let origin = self.builder.graph.origin(node);
        self.insert(Op::Custom(&ONLY_IF, 0), rep, &[flag, node, otherwise], place, origin)
    }
}

/// Puts a branch around each node that is to run only if a flag is true. Those have ids from `first` on.
pub(super) fn expand_conditions(builder: &mut Builder, first: usize) {
    let graph = &*builder.graph;
    let is_condition = |&node: &NodeId| [Op::Custom(&ONLY_IF, 0), Op::Custom(&DO_IF, 0)].contains(graph.op(node));
    let conditions: Vec<NodeId> = graph.nodes_from(first).filter(is_condition).collect();
    for condition in conditions {
        let graph = &*builder.graph;
        let flag = graph.input(condition, 0);
        let node = graph.input(condition, 1);
        let otherwise = graph.inputs(condition).get(2).copied();
        let op = *graph.op(node);
        let rep = graph.rep(node);
        let inputs = Inputs::from_slice(graph.inputs(node));
        let run = |builder: &mut Builder| builder.add(op, rep, &inputs);
        builder.splice(condition, |builder| match otherwise {
            Some(otherwise) => builder.choose(flag, BranchHint::None, run, |_| otherwise),
            None => {
                builder.when(flag, BranchHint::None, |builder| _ = run(builder));
                Graph::NOTHING
            }
        });
        builder.graph.remove(node);
    }
}
