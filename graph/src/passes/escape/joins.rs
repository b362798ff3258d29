//! Escape analysis where paths meet: merges and loops.
//!
//! A phi of virtual objects of one layout is itself a virtual object, with a phi for each field. The objects that went
//! into it must not be used again, or one identity would have two sets of fields.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::walk::{Object, Standing, State, Walk};
use super::{Edit, Limit, Name};
use crate::graph::Inputs;
use crate::{BlockId, NodeId};

/// Objects that are nested deeper than this in a merged one are made real, which bounds the recursion.
const MAX_NESTING: u32 = 24;

fn name_of(parent: Name, part: usize) -> Name {
    FxBuildHasher.hash_one((parent, part)) | 1 << 63
}

/// One attempt at a merge. It is made again whenever it had to make an object real.
struct Join {
    head: NodeId,
    result: State,
    /// The object made for each list of incoming values.
    merged: FxHashMap<Inputs, NodeId>,
    /// The phi that took each object, by predecessor.
    taken: FxHashMap<(usize, NodeId), Name>,
    /// The values that the program's own phis get, once the attempt stands.
    inputs: Vec<Edit>,
    /// How many merged objects the field at hand is inside of.
    nesting: u32,
}

/// A value at a loop's header that the back edge has to match.
#[derive(Clone, Copy)]
enum Carried {
    Unchanged(NodeId),
    Phi(NodeId),
    Object(NodeId),
}

/// What a loop's header assumed.
pub(super) struct OpenLoop {
    head: NodeId,
    phis: Vec<(NodeId, Carried)>,
    /// The objects that were virtual before the loop and go round it under their own name.
    kept: Vec<NodeId>,
    fields: FxHashMap<NodeId, Vec<Carried>>,
}

impl Walk<'_, '_> {
    fn original_phis(&self, head: NodeId) -> Inputs {
        self.builder.graph.phis(head).into_iter().filter(|phi| phi.index() < self.original_count).collect()
    }

    fn make_real_in(&mut self, predecessor: BlockId, value: NodeId) -> NodeId {
        let mut state = std::mem::take(&mut self.states[predecessor.index()]);
        let real = self.make_real(&mut state, value, self.cfg[predecessor].end);
        self.states[predecessor.index()] = state;
        real
    }

    fn resolve_in(&mut self, predecessor: BlockId, value: NodeId) -> NodeId {
        let state = std::mem::take(&mut self.states[predecessor.index()]);
        let value = self.resolve(&state, value);
        self.states[predecessor.index()] = state;
        value
    }

    fn fields_in(&self, predecessor: BlockId, object: NodeId) -> Option<Rc<Vec<NodeId>>> {
        match self.states[predecessor.index()].get(&object)? {
            Standing::Virtual(fields) => Some(Rc::clone(fields)),
            _ => None,
        }
    }

    /// Repeats `attempt` until it makes nothing real, because that changes what it has already looked at.
    fn settle<T>(&mut self, head: NodeId, mut attempt: impl FnMut(&mut Self, &mut Join) -> T) -> (State, T) {
        loop {
            let escapes = self.escapes.len();
            let (result, merged, taken, inputs) = Default::default();
            let mut join = Join { head, result, merged, taken, inputs, nesting: 0 };
            let outcome = attempt(self, &mut join);
            if self.escapes.len() == escapes {
                for (&(_, object), &name) in &join.taken {
                    if let Some(standing) = join.result.get_mut(&object) {
                        *standing = Standing::MergedInto(name);
                    }
                }
                self.edits.append(&mut join.inputs);
                return (join.result, outcome);
            }
            for object in join.merged.into_values() {
                self.objects.remove(&object);
            }
        }
    }

    pub(super) fn merge(&mut self, block: BlockId) -> State {
        let head = self.cfg[block].head;
        let predecessors = &self.cfg[block].predecessors[..];
        let attempt = |walk: &mut Self, join: &mut Join| {
            for phi in walk.original_phis(head) {
                let incoming = Inputs::from_slice(&walk.builder.graph.inputs(phi)[1..]);
                let values: Inputs =
                    incoming.iter().zip(predecessors).map(|(&value, &from)| walk.resolve_in(from, value)).collect();
                walk.merge_phi(join, predecessors, phi, &values);
            }
            let objects: Vec<NodeId> = walk.states[predecessors[0].index()].keys().copied().collect();
            for object in objects {
                walk.merge_standings(join, predecessors, object);
            }
        };
        self.settle(head, attempt).0
    }

    fn merge_phi(&mut self, join: &mut Join, predecessors: &[BlockId], phi: NodeId, values: &[NodeId]) {
        let is_same_object = values.iter().all(|&value| value == values[0]) && self.objects.contains_key(&values[0]);
        let name = phi.index() as Name;
        match if is_same_object {
            Some(values[0])
        } else {
            self.merge_objects(join, predecessors, name, values, Some(phi))
        } {
            Some(object) => self.alias(phi, object),
            None => {
                self.alias(phi, phi);
                for (index, (&value, &from)) in values.iter().zip(predecessors).enumerate() {
                    if self.objects.contains_key(&value) {
                        join.inputs.push(Edit::SetInput(phi, index + 1, self.make_real_in(from, value)));
                    }
                }
            }
        }
    }

    fn merge_standings(&mut self, join: &mut Join, predecessors: &[BlockId], object: NodeId) {
        let standing_in = |from: &BlockId| self.states[from.index()].get(&object).cloned();
        let Some(standings) =
            predecessors.iter().map(standing_in).collect::<Option<smallvec::SmallVec<[Standing; 4]>>>()
        else {
            return;
        };
        let merged = if standings.iter().all(|standing| *standing == standings[0]) {
            standings[0].clone()
        } else if let Some(gone) = standings.iter().find(|standing| matches!(standing, Standing::MergedInto(_))) {
            gone.clone()
        } else if standings.iter().all(|standing| matches!(standing, Standing::Virtual(_))) {
            let name = name_of(self.objects[&object].name, join.head.index());
            self.merge_fields(join, predecessors, name, &vec![object; predecessors.len()])
        } else {
            let reals: Inputs = predecessors.iter().map(|&from| self.make_real_in(from, object)).collect();
            Standing::Real(self.builder.phi(join.head, &reals))
        };
        join.result.insert(object, merged);
    }

    fn merge_fields(&mut self, join: &mut Join, predecessors: &[BlockId], name: Name, objects: &[NodeId]) -> Standing {
        let fields: Vec<_> =
            predecessors.iter().zip(objects).filter_map(|(&from, &object)| self.fields_in(from, object)).collect();
        let merge_field = |index: usize| {
            let values: Inputs = fields.iter().map(|fields| fields[index]).collect();
            if values.iter().all(|&value| value == values[0]) {
                return values[0];
            }
            self.merge_objects(join, predecessors, name_of(name, index), &values, None).unwrap_or_else(|| {
                let reals: Inputs =
                    predecessors.iter().zip(values).map(|(&from, value)| self.make_real_in(from, value)).collect();
                self.builder.phi(join.head, &reals)
            })
        };
        Standing::Virtual(Rc::new((0..fields[0].len()).map(merge_field).collect()))
    }

    /// The virtual object that is `values[i]` when reached from predecessor `i`, if there can be one.
    fn merge_objects(
        &mut self,
        join: &mut Join,
        predecessors: &[BlockId],
        name: Name,
        values: &[NodeId],
        phi: Option<NodeId>,
    ) -> Option<NodeId> {
        if let Some(&known) = join.merged.get(values) {
            return Some(known);
        }
        let layout = self.objects.get(&values[0])?.layout;
        let fits = |(index, (&value, &from)): (usize, (&NodeId, &BlockId))| {
            self.fields_in(from, value).is_some()
                && self.objects[&value].layout == layout
                && !join.taken.contains_key(&(index, value))
        };
        let is_ruled_out = self.limits.contains(&Limit::Real(name)) || join.nesting >= MAX_NESTING;
        if is_ruled_out || !values.iter().zip(predecessors).enumerate().all(fits) {
            return None;
        }
        let object = self.take_over(join, name, values, phi);
        join.nesting += 1;
        let standing = self.merge_fields(join, predecessors, name, values);
        join.nesting -= 1;
        join.result.insert(object, standing);
        Some(object)
    }

    fn take_over(&mut self, join: &mut Join, name: Name, values: &[NodeId], phi: Option<NodeId>) -> NodeId {
        let object = phi.unwrap_or_else(|| self.builder.open_phi(join.head, self.builder.graph.rep(values[0])));
        let mut sources: Inputs = values.iter().flat_map(|value| self.objects[value].sources.iter().copied()).collect();
        sources.sort_unstable();
        sources.dedup();
        self.objects.insert(object, Object { name, layout: self.objects[&values[0]].layout, sources });
        join.merged.insert(Inputs::from_slice(values), object);
        join.taken.extend(values.iter().enumerate().map(|(index, &value)| ((index, value), name)));
        object
    }

    pub(super) fn enter_loop(&mut self, header: BlockId) -> State {
        let head = self.cfg[header].head;
        let entry = self.cfg[header].predecessors[0];
        let attempt = |walk: &mut Self, join: &mut Join| {
            let mut open = OpenLoop { head, phis: Vec::new(), kept: Vec::new(), fields: FxHashMap::default() };
            for phi in walk.original_phis(head) {
                let value = walk.resolve_in(entry, walk.builder.graph.input(phi, 1));
                let carried = walk.carry(join, &mut open, entry, phi.index() as Name, value, Some(phi));
                open.phis.push((phi, carried));
            }
            for (object, standing) in walk.states[entry.index()].clone() {
                let name = name_of(walk.objects[&object].name, head.index());
                if walk.limits.contains(&Limit::RealBeforeLoop(name)) && matches!(standing, Standing::Virtual(_)) {
                    walk.make_real_in(entry, object);
                }
                join.result.insert(object, standing);
                if walk.fields_in(entry, object).is_some() && !join.taken.contains_key(&(0, object)) {
                    walk.carry_fields(join, &mut open, entry, name, object, object);
                    open.kept.push(object);
                }
            }
            open.kept.retain(|&object| !join.taken.contains_key(&(0, object)));
            open
        };
        let (state, open) = self.settle(head, attempt);
        self.open_loops.insert(header, open);
        state
    }

    /// Gives a value that changes in the loop its form at the header.
    fn carry(
        &mut self,
        join: &mut Join,
        open: &mut OpenLoop,
        entry: BlockId,
        name: Name,
        value: NodeId,
        phi: Option<NodeId>,
    ) -> Carried {
        let is_free = self.fields_in(entry, value).is_some() && !join.taken.contains_key(&(0, value));
        if is_free && !self.limits.contains(&Limit::Real(name)) && join.nesting < MAX_NESTING {
            let object = self.take_over(join, name, &[value], phi);
            join.nesting += 1;
            self.carry_fields(join, open, entry, name, value, object);
            join.nesting -= 1;
            return Carried::Object(object);
        }
        let real = self.make_real_in(entry, value);
        let phi = phi.unwrap_or_else(|| self.builder.open_phi(join.head, self.builder.graph.rep(real)));
        if real != value || phi.index() >= self.original_count {
            join.inputs.push(Edit::SetInput(phi, 1, real));
        }
        Carried::Phi(phi)
    }

    fn carry_fields(
        &mut self,
        join: &mut Join,
        open: &mut OpenLoop,
        entry: BlockId,
        name: Name,
        before: NodeId,
        object: NodeId,
    ) {
        let fields = self.fields_in(entry, before).unwrap_or_default();
        let carry_field = |(index, &value): (usize, &NodeId)| match name_of(name, index) {
            field if self.limits.contains(&Limit::Varies(field)) => self.carry(join, open, entry, field, value, None),
            _ => Carried::Unchanged(value),
        };
        let carried: Vec<Carried> = fields.iter().enumerate().map(carry_field).collect();
        let values =
            carried.iter().map(|&(Carried::Unchanged(node) | Carried::Phi(node) | Carried::Object(node))| node);
        join.result.insert(object, Standing::Virtual(Rc::new(values.collect())));
        open.fields.insert(object, carried);
    }

    /// Checks the header's assumptions against the back edge `end`, and completes its phis.
    pub(super) fn close_loop(&mut self, open: OpenLoop, state: &mut State, end: NodeId) {
        let attempt = |walk: &mut Self, join: &mut Join| {
            let mut closing = Closing { walk, join, open: &open, state, end, failures: Vec::new() };
            for &(phi, carried) in &open.phis {
                let value = closing.walk.resolve(closing.state, closing.walk.builder.graph.input(phi, 2));
                closing.match_value(phi.index() as Name, carried, value);
            }
            for &object in &open.kept {
                closing.match_kept(object);
            }
            let taken = open.kept.iter().filter_map(|&object| closing.join.taken.get(&(0, object)));
            taken.map(|&name| Limit::Real(name)).chain(closing.failures.iter().copied()).collect::<Vec<_>>()
        };
        let (_, failures) = self.settle(open.head, attempt);
        self.limits.extend(failures);
    }
}

struct Closing<'c, 'a, 'g> {
    walk: &'c mut Walk<'a, 'g>,
    join: &'c mut Join,
    open: &'c OpenLoop,
    state: &'c mut State,
    end: NodeId,
    failures: Vec<Limit>,
}

impl Closing<'_, '_, '_> {
    fn match_kept(&mut self, object: NodeId) {
        let name = name_of(self.walk.objects[&object].name, self.open.head.index());
        match self.state[&object].clone() {
            Standing::Virtual(fields) => self.match_fields(name, object, &fields),
            Standing::Real(_) => self.failures.push(Limit::RealBeforeLoop(name)),
            Standing::MergedInto(phi) => self.failures.push(Limit::Real(phi)),
        }
    }

    fn match_fields(&mut self, name: Name, object: NodeId, fields: &[NodeId]) {
        for (index, (&carried, &value)) in self.open.fields[&object].iter().zip(fields).enumerate() {
            self.match_value(name_of(name, index), carried, value);
        }
    }

    fn match_value(&mut self, name: Name, carried: Carried, value: NodeId) {
        match (carried, self.state.get(&value).cloned()) {
            (Carried::Unchanged(before), _) if before == value => {}
            (Carried::Unchanged(_), _) => self.failures.push(Limit::Varies(name)),
            (Carried::Phi(phi), _) => {
                let real = self.walk.make_real(self.state, value, self.end);
                self.join.inputs.push(Edit::SetInput(phi, 2, real));
            }
            (Carried::Object(object), Some(Standing::Virtual(fields)))
                if self.walk.objects[&value].layout == self.walk.objects[&object].layout
                    && self.join.taken.insert((0, value), name).is_none() =>
            {
                self.match_fields(name, object, &fields);
            }
            (Carried::Object(_), _) => self.failures.push(Limit::Real(name)),
        }
    }
}
