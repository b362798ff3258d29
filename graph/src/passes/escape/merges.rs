//! Escape analysis where paths meet.
//!
//! Virtual objects of one layout that go into a phi become one virtual object, with a phi for each field. They must not
//! be used again, or one identity would have two sets of fields. If they are, or if the phi has other values too, it
//! becomes a choice among them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Edit;
use super::choices::{Case, Cases, Choice, MAX_CASES};
use super::limits::{Limit, Name, name_of};
use super::standings::{Contents, Standing, State, contents};
use super::walk::{Object, Walk};
use crate::graph::Inputs;
use crate::{BlockId, BranchHint, Graph, LayoutId, NodeId, Op, Traits};

/// Objects that are nested deeper than this in a merged one are made real, which bounds the recursion.
pub(super) const MAX_NESTING: u32 = 24;

/// Stands for the value on a path where it will not be used.
pub(super) const BLANK: NodeId = Graph::NOTHING;

/// One attempt at a merge. It is made again whenever it had to make an object real.
pub(super) struct Join {
    pub block: BlockId,
    pub head: NodeId,
    pub result: State,
    /// The object or choice made for each list of incoming values.
    merged: FxHashMap<Inputs, NodeId>,
    /// The phi made for each list of ordinary values.
    phis: FxHashMap<Inputs, NodeId>,
    /// The objects and choices that it has made.
    made: Vec<NodeId>,
    /// The objects whose standing it has begun to merge under their own names.
    begun: FxHashSet<NodeId>,
    /// The value that took each object, by predecessor.
    pub taken: FxHashMap<(usize, NodeId), Name>,
    /// The inputs that phis get, once the attempt stands.
    pub inputs: Vec<Edit>,
    /// How many merged objects the field at hand is inside of.
    pub nesting: u32,
}

/// One of the objects that a merged value can be.
struct Alternative {
    layout: LayoutId,
    /// Which object it is, and on what condition, by predecessor.
    members: SmallVec<[Option<Case>; 4]>,
    /// Whether all members are one object, which keeps its identity.
    is_own: bool,
}

impl Alternative {
    fn objects(&self) -> Inputs {
        self.members.iter().map(|member| member.map_or(BLANK, |case| case.value)).collect()
    }
}

/// The one value that all of `values` are, blanks aside.
fn common_value(values: &[NodeId]) -> Option<NodeId> {
    let mut present = values.iter().copied().filter(|&value| value != BLANK);
    let first = present.next()?;
    present.all(|value| value == first).then_some(first)
}

impl Walk<'_, '_> {
    /// The program's own phis of `head` that an object can matter to.
    pub fn original_phis(&self, head: NodeId) -> Inputs {
        let mut phis = self.builder.graph.phis(head);
        phis.retain(|phi| self.reach.concerns(*phi));
        phis
    }

    /// Runs `work` on the state at the end of `block`.
    pub fn at_end<T>(&mut self, block: BlockId, work: impl FnOnce(&mut Self, &mut State) -> T) -> T {
        let mut state = std::mem::take(&mut self.states[block.index()]);
        let outcome = work(self, &mut state);
        self.states[block.index()] = state;
        outcome
    }

    pub fn make_real_in(&mut self, block: BlockId, value: NodeId) -> NodeId {
        self.at_end(block, |walk, state| walk.make_real(state, value, walk.cfg[block].end))
    }

    pub fn resolve_in(&mut self, block: BlockId, value: NodeId) -> NodeId {
        self.at_end(block, |walk, state| walk.resolve(state, value))
    }

    /// As [`Self::cases_in`] at the end of `block`. A blank has no cases.
    pub fn cases_at_end(&mut self, block: BlockId, value: NodeId) -> (Cases, Option<Case>) {
        if value == BLANK { Default::default() } else { self.at_end(block, |walk, state| walk.cases_in(state, value)) }
    }

    pub fn contents_in(&self, block: BlockId, object: NodeId) -> Option<Contents> {
        contents(&self.states[block.index()], object).cloned()
    }

    /// The node that surely needs the real value of `phi`, if nothing reads from that value first. A choice would then
    /// only put off the allocation, and add a branch.
    pub fn only_escape(&self, phi: NodeId) -> Option<NodeId> {
        const MAX_PHIS: usize = 16;
        let graph = &*self.builder.graph;
        let mut phis: Inputs = smallvec::smallvec![phi];
        let mut escape = None;
        let mut next = 0;
        while next < MAX_PHIS
            && let Some(&phi) = phis.get(next)
        {
            next += 1;
            for &user in graph.uses(phi).iter().filter(|user| user.index() < self.original_count) {
                match graph.op(user) {
                    Op::Load(_) | Op::LoadElement(_) => return None,
                    Op::Phi if !phis.contains(&user) => phis.push(user),
                    op if *op == Op::Return || op.is(Traits::THROWS) => escape = escape.max(Some(user)),
                    _ => {}
                }
            }
        }
        escape
    }

    /// Whether the value that `phi` is, or else a field, may become a choice.
    pub fn allows_choice(&self, phi: Option<NodeId>) -> bool {
        self.limits.allows_choices && phi.is_none_or(|phi| self.only_escape(phi).is_none())
    }

    /// Repeats `attempt` until it makes nothing real, because that changes what it has already looked at.
    pub fn settle<T>(&mut self, block: BlockId, mut attempt: impl FnMut(&mut Self, &mut Join) -> T) -> (State, T) {
        loop {
            let escapes = self.escapes.len();
            let mut join = Join {
                block,
                head: self.cfg[block].head,
                result: State::default(),
                merged: FxHashMap::default(),
                phis: FxHashMap::default(),
                made: Vec::new(),
                begun: FxHashSet::default(),
                taken: FxHashMap::default(),
                inputs: Vec::new(),
                nesting: 0,
            };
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
            for made in join.made {
                self.objects.remove(&made);
                self.choices.remove(&made);
            }
        }
    }

    pub fn merge(&mut self, block: BlockId) -> State {
        let predecessors = &self.cfg[block].predecessors[..];
        let first = &self.states[predecessors[0].index()];
        if predecessors.iter().all(|from| self.states[from.index()].is_copy_of(first))
            && self.original_phis(self.cfg[block].head).is_empty()
        {
            return first.clone();
        }
        let attempt = |walk: &mut Self, join: &mut Join| {
            for phi in walk.original_phis(join.head) {
                let incoming = Inputs::from_slice(&walk.builder.graph.inputs(phi)[1..]);
                let values: Inputs =
                    incoming.iter().zip(predecessors).map(|(&value, &from)| walk.resolve_in(from, value)).collect();
                walk.merge_phi(join, phi, &values);
            }
            let objects: Vec<NodeId> = walk.states[predecessors[0].index()].objects().collect();
            for object in objects {
                let mut standings = predecessors.iter().map(|from| walk.states[from.index()].get(&object));
                let Some(Some(first)) = standings.next() else { continue };
                match standings.try_fold(true, |is_same, other| Some(is_same && other? == first)) {
                    Some(true) => join.result.insert(object, first.clone()),
                    Some(false) => walk.merge_standings(join, object),
                    None => {}
                }
            }
        };
        self.settle(block, attempt).0
    }

    fn merge_phi(&mut self, join: &mut Join, phi: NodeId, values: &[NodeId]) {
        if !values.iter().any(|&value| self.is_tracked(value)) {
            return self.alias(phi, phi);
        }
        let merged = common_value(values).or_else(|| self.merge_objects(join, phi.index() as Name, values, Some(phi)));
        self.alias(phi, merged.unwrap_or(phi));
        if merged.is_some() {
            return;
        }
        let known = self.escapes.len();
        for (index, (&value, &from)) in values.iter().zip(&self.cfg[join.block].predecessors).enumerate() {
            if self.is_tracked(value) {
                join.inputs.push(Edit::SetInput(phi, index + 1, self.make_real_in(from, value)));
            }
        }
        // The join is not to blame.
        if let Some(user) = self.only_escape(phi) {
            for (_, cause) in &mut self.escapes[known..] {
                *cause = user;
            }
        }
    }

    /// Merges what `object` is under its own name. It is absent after the predecessors that do not know it.
    fn merge_standings(&mut self, join: &mut Join, object: NodeId) {
        let predecessors = &self.cfg[join.block].predecessors[..];
        let standings: SmallVec<[Option<&Standing>; 4]> =
            predecessors.iter().map(|from| self.states[from.index()].get(&object)).collect();
        let is_same = standings.iter().all(|standing| *standing == standings[0]);
        let gone = standings.iter().flatten().find(|standing| matches!(standing, Standing::MergedInto(_)));
        if let Some(standing) = if is_same { standings[0] } else { gone.copied() } {
            join.result.insert(object, standing.clone());
            return;
        }
        let is_split = standings.iter().flatten().any(|standing| matches!(standing, Standing::Split(_)));
        let is_virtual = standings.iter().flatten().all(|standing| matches!(standing, Standing::Virtual(_)));
        let members: Inputs = standings.into_iter().map(|standing| standing.map_or(BLANK, |_| object)).collect();
        if !join.begun.insert(object) {
            return;
        }
        let name = name_of(self.objects[&object].name, join.head.index());
        let merged = match join.nesting {
            ..MAX_NESTING if is_virtual => self.merge_contents(join, name, &members),
            ..MAX_NESTING if !is_split && self.has_escaped_rarely(join, name, object) => self.split(join, name, object),
            _ => Standing::Real(self.merge_reals(join, &members)),
        };
        join.result.insert(object, merged);
    }

    /// Whether `object` is real only after predecessors that seldom run, and virtual after the others.
    fn has_escaped_rarely(&self, join: &Join, name: Name, object: NodeId) -> bool {
        /// Each split adds a place where the object may be allocated, and a branch to each access.
        const MAX_SPLITS: u8 = 3;
        let predecessors = &self.cfg[join.block].predecessors;
        let is_virtual = |&from: &BlockId| contents(&self.states[from.index()], object).is_some();
        let is_rarely_real = |&from: &BlockId| {
            matches!(self.states[from.index()].get(&object), Some(Standing::Real(_))) && self.is_rare(from, join.block)
        };
        self.limits.allows_choices
            && !self.limits.has(Limit::Real(name))
            && self.objects[&object].splits < MAX_SPLITS
            && predecessors.iter().any(is_virtual)
            && predecessors.iter().all(|from| is_virtual(from) || is_rarely_real(from))
    }

    /// Whether the way from the dominator of `merge` to `block` takes an unlikely branch or an exception.
    fn is_rare(&self, block: BlockId, merge: BlockId) -> bool {
        let graph = &*self.builder.graph;
        let dominators = std::iter::successors(Some(block), |&block| Some(self.cfg[block].dominator));
        dominators.take_while(|&block| block != self.cfg[merge].dominator).any(|block| {
            let head = self.cfg[block].head;
            matches!(
                (graph.op(head), graph.previous(head).map(|branch| graph.op(branch))),
                (Op::IfTrue, Some(Op::Branch(BranchHint::Unlikely) | Op::Catch))
                    | (Op::IfFalse, Some(Op::Branch(BranchHint::Likely)))
            )
        })
    }

    /// Makes `object` a choice between a virtual object and the real one, so that the usual path need not allocate.
    fn split(&mut self, join: &mut Join, name: Name, object: NodeId) -> Standing {
        let mut virtuals = Inputs::new();
        let mut reals = Inputs::new();
        let mut flags = Inputs::new();
        for from in &self.cfg[join.block].predecessors {
            let real = if let Standing::Real(real) = self.states[from.index()][&object] { real } else { BLANK };
            virtuals.push(if real == BLANK { object } else { BLANK });
            reals.push(real);
            flags.push(self.builder.boolean(real == BLANK));
        }
        let Object { splits, ref sources, .. } = self.objects[&object];
        let rest = self.object_at(join, name, 0, sources.clone());
        self.objects.entry(rest).and_modify(|rest| rest.splits = splits + 1);
        let standing = self.merge_contents(join, self.objects[&rest].name, &virtuals);
        join.result.insert(rest, standing);
        let flag = self.merge_plain(join, &flags);
        let real = Case { flag: self.builder.not(flag), value: self.merge_plain(join, &reals) };
        Standing::Split(self.choice_at(join, name, smallvec::smallvec![Case { flag, value: rest }, real]))
    }

    /// The contents of what is `objects[i]`, or absent, when reached from predecessor `i`.
    fn merge_contents(&mut self, join: &mut Join, name: Name, objects: &[NodeId]) -> Standing {
        let predecessors = &self.cfg[join.block].predecessors;
        let all: SmallVec<[Option<Contents>; 4]> =
            predecessors.iter().zip(objects).map(|(&from, &object)| self.contents_in(from, object)).collect();
        let count = all.iter().flatten().next().map_or(0, |contents| contents.len());
        let absent = self.builder.boolean(false);
        join.nesting += 1;
        let merge_field = |index: usize| {
            let missing = if index + 1 == count { absent } else { BLANK };
            let values: Inputs = all.iter().map(|it| it.as_ref().map_or(missing, |it| it[index])).collect();
            self.merge_field(join, name_of(name, index), &values)
        };
        let contents = (0..count).map(merge_field).collect();
        join.nesting -= 1;
        Standing::Virtual(Rc::new(contents))
    }

    fn merge_field(&mut self, join: &mut Join, name: Name, values: &[NodeId]) -> NodeId {
        match common_value(values) {
            Some(value) if !values.contains(&BLANK) => value,
            Some(object) if self.objects.contains_key(&object) => {
                self.merge_standings(join, object);
                object
            }
            _ if !values.iter().any(|&value| self.is_tracked(value)) => self.merge_plain(join, values),
            _ => self.merge_objects(join, name, values, None).unwrap_or_else(|| self.merge_reals(join, values)),
        }
    }

    fn merge_reals(&mut self, join: &mut Join, values: &[NodeId]) -> NodeId {
        let predecessors = &self.cfg[join.block].predecessors;
        let reals: Inputs =
            predecessors.iter().zip(values).map(|(&from, &value)| self.make_real_in(from, value)).collect();
        self.merge_plain(join, &reals)
    }

    /// A phi of ordinary values and blanks.
    fn merge_plain(&mut self, join: &mut Join, values: &[NodeId]) -> NodeId {
        let Some(&present) = values.iter().find(|&&value| value != BLANK) else { return BLANK };
        if !values.contains(&BLANK) {
            return *join.phis.entry(Inputs::from_slice(values)).or_insert_with(|| self.builder.phi(join.head, values));
        }
        if common_value(values).is_some() && self.is_defined_before(present, join.block, 0) {
            return present;
        }
        let placeholder = self.placeholder(self.builder.graph.rep(present));
        let inputs: Inputs = values.iter().map(|&value| if value == BLANK { placeholder } else { value }).collect();
        let phi = self.builder.phi(join.head, &inputs);
        for index in (0..values.len()).filter(|&index| values[index] == BLANK) {
            join.inputs.push(Edit::Blank(phi, index + 1));
        }
        phi
    }

    /// Whether `value` is known to be defined on every way to `block`.
    fn is_defined_before(&self, value: NodeId, block: BlockId, depth: u32) -> bool {
        const MAX_DEPTH: u32 = 3;
        let graph = &*self.builder.graph;
        let place = match graph.op(value) {
            Op::Phi => graph.input(value, 0),
            // It has no value where it has thrown.
            op if op.is(Traits::THROWS) => return false,
            op if op.floats() => {
                let is_defined = |&input: &NodeId| depth < MAX_DEPTH && self.is_defined_before(input, block, depth + 1);
                return graph.inputs(value).iter().all(is_defined);
            }
            _ => value,
        };
        self.cfg.block_of(place).is_some_and(|own| own != block && self.cfg.dominates(own, block))
    }

    /// Sorts the virtual objects that come into one value. At most one from each predecessor joins the others of its
    /// layout.
    fn alternatives(&self, join: &Join, name: Name, incoming: &[(Cases, Option<Case>)]) -> Vec<Alternative> {
        let mut all: Vec<Alternative> = Vec::new();
        for (index, (virtuals, _)) in incoming.iter().enumerate() {
            for &case in virtuals {
                let layout = self.objects[&case.value].layout;
                let is_own = self.limits.has(Limit::Apart(name)) || join.taken.contains_key(&(index, case.value));
                let fits = |known: &Alternative| match known.is_own {
                    true => known.objects().contains(&case.value),
                    false => !is_own && known.layout == layout && known.members[index].is_none(),
                };
                let position = all.iter().position(fits).unwrap_or_else(|| {
                    all.push(Alternative { layout, members: smallvec::smallvec![None; incoming.len()], is_own });
                    all.len() - 1
                });
                all[position].members[index] = Some(case);
            }
        }
        for alternative in &mut all {
            alternative.is_own = common_value(&alternative.objects()).is_some();
        }
        all
    }

    /// The virtual object or choice that is `values[i]` when reached from predecessor `i`, if there can be one.
    fn merge_objects(&mut self, join: &mut Join, name: Name, values: &[NodeId], phi: Option<NodeId>) -> Option<NodeId> {
        if let Some(&known) = join.merged.get(values) {
            return Some(known);
        }
        let predecessors = &self.cfg[join.block].predecessors;
        // Each merge in a row can add an object to all later paths.
        let is_full = self.states[predecessors[0].index()].entries().len() > self.reach.most_objects;
        if self.limits.has(Limit::Real(name)) || join.nesting >= MAX_NESTING || is_full {
            return None;
        }
        let incoming: Vec<(Cases, Option<Case>)> =
            predecessors.iter().zip(values).map(|(&from, &value)| self.cases_at_end(from, value)).collect();
        let alternatives = self.alternatives(join, name, &incoming);
        let others: SmallVec<[Option<Case>; 4]> = incoming.iter().map(|&(_, other)| other).collect();
        let has_other = others.iter().any(Option::is_some);
        let count = alternatives.len() + usize::from(has_other);
        if alternatives.is_empty() || count > MAX_CASES || (count > 1 && !self.allows_choice(phi)) {
            return None;
        }

        let mut cases = Cases::new();
        for (alternative, index) in alternatives.iter().zip(0..) {
            let objects = alternative.objects();
            let object = common_value(&objects).unwrap_or_else(|| self.take_over(join, name, index, &objects));
            cases.push(Case { flag: self.merge_flags(join, &alternative.members), value: object });
        }
        if has_other {
            let values: Inputs = others.iter().map(|other| other.map_or(BLANK, |case| case.value)).collect();
            cases.push(Case { flag: self.merge_flags(join, &others), value: self.merge_plain(join, &values) });
        }
        // A test of either flag then decides the other.
        if let [first, second] = &mut cases[..] {
            second.flag = self.builder.not(first.flag);
        }
        let merged = self.choice_at(join, name, cases.clone());
        // A field may lead back to this value.
        join.merged.insert(Inputs::from_slice(values), merged);
        for (alternative, case) in alternatives.iter().zip(cases) {
            if alternative.is_own {
                self.merge_standings(join, case.value);
            } else {
                let standing = self.merge_contents(join, self.objects[&case.value].name, &alternative.objects());
                join.result.insert(case.value, standing);
            }
        }
        Some(merged)
    }

    fn merge_flags(&mut self, join: &mut Join, cases: &[Option<Case>]) -> NodeId {
        let never = self.builder.boolean(false);
        let flags: Inputs = cases.iter().map(|case| case.map_or(never, |case| case.flag)).collect();
        self.merge_plain(join, &flags)
    }

    /// The value called `name` at a join, which has these cases.
    pub fn choice_at(&mut self, join: &mut Join, name: Name, cases: Cases) -> NodeId {
        if let [only] = cases[..] {
            return only.value;
        }
        let choice = self.builder.open_phi(join.head, self.builder.graph.rep(cases[0].value));
        self.choices.insert(choice, Choice { name: Some(name), cases });
        join.made.push(choice);
        choice
    }

    /// A new object that is `objects[i]`, unless that is blank, when reached from predecessor `i`. It is the case
    /// `index` of the value `name`.
    pub fn take_over(&mut self, join: &mut Join, name: Name, index: usize, objects: &[NodeId]) -> NodeId {
        let mut sources = Inputs::new();
        for (from, &object) in objects.iter().enumerate().filter(|&(_, &object)| object != BLANK) {
            sources.extend_from_slice(&self.objects[&object].sources);
            join.taken.insert((from, object), name);
        }
        sources.sort_unstable();
        sources.dedup();
        self.object_at(join, name, index, sources)
    }

    /// A new object at a join, which one of the allocations `sources` has made.
    pub fn object_at(&mut self, join: &mut Join, name: Name, index: usize, sources: Inputs) -> NodeId {
        let layout = self.builder.graph.op(sources[0]).allocates().expect("a source is an allocation");
        let rep = self.builder.graph.rep(sources[0]);
        let object = self.builder.open_phi(join.head, rep);
        self.objects.insert(object, Object { name: name_of(name, index), maker: name, layout, splits: 0, sources });
        join.made.push(object);
        object
    }
}
