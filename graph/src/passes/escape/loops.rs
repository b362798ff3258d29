//! Escape analysis at the header of a loop, which has to guess what its back edge will bring.
//!
//! It first takes each field to stay as it is, and each phi to be what it starts as. The back edge notes what else it
//! brings, and the next walk's header has a case for that too:
//!
//! ```text
//! r = null; while (...) { if (r) use(r.x); r = { x: a } }    =>    f = Phi false, true; x = Phi _, a; if (f) use(x)
//! ```

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Edit;
use super::choices::{Case, Cases, MAX_CASES};
use super::limits::{Arrival, Limit, Name, name_of};
use super::merges::{BLANK, Join, MAX_NESTING};
use super::standings::{Standing, State};
use super::walk::Walk;
use crate::{BlockId, LayoutId, NodeId, Rep};

/// The inputs of a header's phi.
const ENTRY: usize = 1;
const BACK_EDGE: usize = 2;

/// What one case of a value at a header can be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Any object of this layout. It takes over the identity of what each edge brings.
    Taken(LayoutId),
    /// This object, which goes round the loop under its own name.
    Own(NodeId),
    /// An ordinary value.
    Other { is_primitive: bool },
}

/// A case that a header is to have, and what the loop's entry or else an earlier walk has brought for it.
struct Plan {
    kind: Kind,
    entering: Option<Case>,
    source: NodeId,
}

/// A value at a loop's header that the back edge has to match.
#[derive(Clone)]
enum Carried {
    Unchanged(NodeId),
    Phi(NodeId),
    /// With more than one case, each flag is a phi.
    Cases(SmallVec<[(Kind, Case); 2]>),
}

/// What a loop's header assumed.
pub(super) struct OpenLoop {
    header: BlockId,
    phis: Vec<(NodeId, Carried)>,
    /// The objects that were virtual before the loop and go round it under their own name.
    kept: Vec<NodeId>,
    /// Of those, and of the objects that the header has made.
    contents: FxHashMap<NodeId, Vec<Carried>>,
}

impl Walk<'_, '_> {
    pub fn enter_loop(&mut self, header: BlockId) -> State {
        let entry = self.cfg[header].predecessors[0];
        let attempt = |walk: &mut Self, join: &mut Join| {
            let open = OpenLoop { header, phis: Vec::new(), kept: Vec::new(), contents: FxHashMap::default() };
            let mut opening = Opening { walk, join, open, entry };
            opening.run();
            opening.open
        };
        let (state, open) = self.settle(header, attempt);
        self.open_loops.insert(header, open);
        state
    }

    /// Checks the header's assumptions against the back edge from `block`, and completes its phis.
    pub fn close_loop(&mut self, open: &OpenLoop, block: BlockId) {
        let attempt = |walk: &mut Self, join: &mut Join| {
            let mut closing = Closing {
                walk,
                join,
                open,
                block,
                failures: Vec::new(),
                arrivals: Vec::new(),
                has_replaced_object: false,
            };
            for (phi, carried) in &open.phis {
                let value = closing.walk.resolve_in(block, closing.walk.builder.graph.input(*phi, BACK_EDGE));
                closing.match_value(phi.index() as Name, carried, value, Some(*phi));
            }
            for &object in &open.kept {
                closing.match_kept(object);
            }
            // The next walk's header takes that object over. Whether a merge may then do so too is yet to be seen.
            if closing.has_replaced_object {
                closing.failures.retain(|limit| !matches!(limit, Limit::Apart(_)));
            }
            (closing.failures, closing.arrivals)
        };
        let (_, (failures, arrivals)) = self.settle(open.header, attempt);
        for limit in failures {
            self.limits.note(limit);
        }
        for (name, arrival) in arrivals {
            self.limits.note_arrival(name, arrival);
        }
    }

    /// Gives `phi` its ordinary or blank value for one edge.
    fn set_edge(&mut self, join: &mut Join, phi: NodeId, edge: usize, value: NodeId) {
        if value == BLANK {
            join.inputs.push(Edit::SetInput(phi, edge, self.placeholder(self.builder.graph.rep(phi))));
            join.inputs.push(Edit::Blank(phi, edge));
        } else {
            join.inputs.push(Edit::SetInput(phi, edge, value));
        }
    }
}

struct Opening<'o, 'a, 'g> {
    walk: &'o mut Walk<'a, 'g>,
    join: &'o mut Join,
    open: OpenLoop,
    entry: BlockId,
}

impl Opening<'_, '_, '_> {
    fn run(&mut self) {
        for phi in self.walk.original_phis(self.join.head) {
            let value = self.walk.resolve_in(self.entry, self.walk.builder.graph.input(phi, ENTRY));
            let rep = self.walk.builder.graph.rep(phi);
            let (carried, value) = self.carry(phi.index() as Name, rep, value, Some(phi));
            self.walk.alias(phi, value);
            self.open.phis.push((phi, carried));
        }
        let entering = self.walk.states[self.entry.index()].clone();
        for (object, standing) in entering.entries().iter().cloned() {
            let name = name_of(self.walk.objects[&object].name, self.join.head.index());
            if self.walk.limits.has(Limit::RealBeforeLoop(name)) && matches!(standing, Standing::Virtual(_)) {
                self.walk.make_real_in(self.entry, object);
            }
            self.join.result.insert(object, standing);
            if self.is_free(object) {
                self.carry_contents(name, object, object);
                self.open.kept.push(object);
            }
        }
        self.open.kept.retain(|&object| !self.join.taken.contains_key(&(0, object)));
    }

    /// Whether `object` is virtual at the entry, and still has its identity.
    fn is_free(&self, object: NodeId) -> bool {
        self.walk.contents_in(self.entry, object).is_some() && !self.join.taken.contains_key(&(0, object))
    }

    /// The cases that the value `name` needs, if it starts as `value`.
    fn plan(&mut self, name: Name, value: NodeId) -> Vec<Plan> {
        let (virtuals, other) = self.walk.cases_at_end(self.entry, value);
        let arrivals = self.walk.limits.arrivals(name);
        let mut plans: Vec<Plan> = Vec::new();
        for case in virtuals {
            let taken = Kind::Taken(self.walk.objects[&case.value].layout);
            let can_take = self.is_free(case.value)
                && !self.walk.limits.has(Limit::Apart(name))
                && plans.iter().all(|plan| plan.kind != taken);
            let kind = if can_take { taken } else { Kind::Own(case.value) };
            plans.push(Plan { kind, entering: Some(case), source: BLANK });
        }
        for &arrival in arrivals {
            let (kind, source) = match arrival {
                Arrival::New(layout, source) => (Kind::Taken(layout), source),
                Arrival::Old(old) => {
                    let mut objects = self.walk.states[self.entry.index()].objects();
                    let found = objects.find(|object| self.walk.objects[object].name == old && self.is_free(*object));
                    let Some(object) = found else { continue };
                    (Kind::Own(object), BLANK)
                }
                Arrival::Primitive | Arrival::Real => continue,
            };
            if plans.iter().all(|plan| plan.kind != kind) {
                plans.push(Plan { kind, entering: None, source });
            }
        }
        let is_real = arrivals.contains(&Arrival::Real) || other.is_some_and(|it| !self.walk.is_primitive(it.value));
        if !plans.is_empty() && (is_real || other.is_some() || arrivals.contains(&Arrival::Primitive)) {
            plans.push(Plan { kind: Kind::Other { is_primitive: !is_real }, entering: other, source: BLANK });
        }
        plans
    }

    /// Gives a value that changes in the loop its form at the header. `phi` is the program's own, if it has one.
    fn carry(&mut self, name: Name, rep: Rep, value: NodeId, phi: Option<NodeId>) -> (Carried, NodeId) {
        let is_ruled_out = self.walk.limits.has(Limit::Real(name)) || self.join.nesting >= MAX_NESTING;
        let plans = if is_ruled_out { Vec::new() } else { self.plan(name, value) };
        if plans.is_empty() || plans.len() > MAX_CASES || (plans.len() > 1 && !self.walk.allows_choice(phi)) {
            let real = self.walk.make_real_in(self.entry, value);
            let own = phi.unwrap_or_else(|| self.walk.builder.open_phi(self.join.head, rep));
            if real != value || phi.is_none() {
                self.walk.set_edge(self.join, own, ENTRY, real);
            }
            return (Carried::Phi(own), own);
        }
        let mut cases = SmallVec::<[(Kind, Case); 2]>::new();
        for (index, plan) in plans.iter().enumerate() {
            let flag = if plans.len() == 1 { self.walk.builder.boolean(true) } else { self.carry_flag(plan.entering) };
            cases.push((plan.kind, Case { flag, value: self.carry_case(name, index, rep, plan) }));
        }
        let all: Cases = cases.iter().map(|&(_, case)| case).collect();
        (Carried::Cases(cases), self.walk.choice_at(self.join, name, all))
    }

    fn carry_flag(&mut self, entering: Option<Case>) -> NodeId {
        let phi = self.walk.builder.open_phi(self.join.head, Rep::Bool);
        let flag = entering.map_or(self.walk.builder.boolean(false), |case| case.flag);
        self.walk.set_edge(self.join, phi, ENTRY, flag);
        phi
    }

    fn carry_case(&mut self, name: Name, index: usize, rep: Rep, plan: &Plan) -> NodeId {
        let entering = plan.entering.map_or(BLANK, |case| case.value);
        match plan.kind {
            Kind::Own(object) => object,
            Kind::Taken(_) => {
                // A field of an earlier case may have taken it since the plan was made.
                if entering != BLANK && !self.is_free(entering) {
                    self.walk.limits.note(Limit::Apart(name));
                }
                let object = match entering {
                    BLANK => self.walk.object_at(self.join, name, index, smallvec::smallvec![plan.source]),
                    _ => self.walk.take_over(self.join, name, index, &[entering]),
                };
                self.join.nesting += 1;
                self.carry_contents(self.walk.objects[&object].name, entering, object);
                self.join.nesting -= 1;
                object
            }
            Kind::Other { is_primitive } => {
                let phi = self.walk.builder.open_phi(self.join.head, rep);
                if is_primitive {
                    // The back edge is held to this.
                    self.walk.builder.graph.nodes[phi.index()].ty.bits = self.walk.builder.language.primitive_types();
                }
                self.walk.set_edge(self.join, phi, ENTRY, entering);
                phi
            }
        }
    }

    /// Gives `object` its contents at the header. It enters as `before`, or is absent if that is blank.
    fn carry_contents(&mut self, name: Name, before: NodeId, object: NodeId) {
        let layout = self.walk.builder.graph.shared_layout(self.walk.objects[&object].layout);
        let entering = self.walk.contents_in(self.entry, before).unwrap_or_else(|| {
            let mut blanks = vec![BLANK; layout.fields.len()];
            blanks.push(self.walk.builder.boolean(false));
            Rc::new(blanks)
        });
        let carry_field = |(index, &value): (usize, &NodeId)| {
            let field = name_of(name, index);
            if before != BLANK && !self.walk.limits.has(Limit::Varies(field)) {
                return (Carried::Unchanged(value), value);
            }
            let rep = layout.fields.get(index).map_or(Rep::Bool, |field| field.storage.rep());
            self.carry(field, rep, value, None)
        };
        let (carried, values): (Vec<Carried>, Vec<NodeId>) = entering.iter().enumerate().map(carry_field).unzip();
        self.join.result.insert(object, Standing::Virtual(Rc::new(values)));
        self.open.contents.insert(object, carried);
    }
}

struct Closing<'c, 'a, 'g> {
    walk: &'c mut Walk<'a, 'g>,
    join: &'c mut Join,
    open: &'c OpenLoop,
    /// It ends with the back edge.
    block: BlockId,
    failures: Vec<Limit>,
    arrivals: Vec<(Name, Arrival)>,
    /// Whether a field that was taken to keep its virtual object has another value.
    has_replaced_object: bool,
}

impl Closing<'_, '_, '_> {
    fn standing(&self, object: NodeId) -> &Standing {
        &self.walk.states[self.block.index()][&object]
    }

    fn match_kept(&mut self, object: NodeId) {
        let name = name_of(self.walk.objects[&object].name, self.join.head.index());
        match *self.standing(object) {
            Standing::Virtual(_) => self.match_contents(name, object, object),
            Standing::Real(_) | Standing::Split(_) => self.failures.push(Limit::RealBeforeLoop(name)),
            Standing::MergedInto(phi) => self.failures.push(Limit::Apart(phi)),
        }
    }

    /// The header's `object` comes round as `arriving`, or is absent if that is blank.
    fn match_contents(&mut self, name: Name, object: NodeId, arriving: NodeId) {
        let carried = &self.open.contents[&object];
        let contents = self.walk.contents_in(self.block, arriving);
        for (index, field) in carried.iter().enumerate() {
            let value = match &contents {
                Some(contents) => contents[index],
                None if index + 1 == carried.len() => self.walk.builder.boolean(false),
                None => BLANK,
            };
            self.match_value(name_of(name, index), field, value, None);
        }
    }

    fn match_value(&mut self, name: Name, carried: &Carried, value: NodeId, own_phi: Option<NodeId>) {
        match *carried {
            Carried::Unchanged(before) if before == value || value == BLANK => {}
            Carried::Unchanged(before) => {
                self.has_replaced_object |= self.walk.objects.contains_key(&before);
                self.failures.push(Limit::Varies(name));
            }
            Carried::Phi(phi) => self.match_phi(name, phi, value, own_phi),
            Carried::Cases(ref cases) => self.match_cases(name, cases, value, own_phi),
        }
    }

    /// What the header would need a case for, to take the virtual `object`.
    fn arrival_of(&self, object: NodeId) -> Arrival {
        let own = &self.walk.objects[&object];
        if self.open.kept.contains(&object) { Arrival::Old(own.name) } else { Arrival::New(own.layout, own.sources[0]) }
    }

    fn arrival_of_other(&self, value: NodeId) -> Arrival {
        if self.walk.is_primitive(value) { Arrival::Primitive } else { Arrival::Real }
    }

    /// Asks the next walk for more cases. Returns whether that can help.
    fn ask_for(&mut self, name: Name, arrivals: &[Arrival], own_phi: Option<NodeId>) -> bool {
        let known = self.walk.limits.arrivals(name);
        let helps = arrivals.iter().any(|arrival| !known.contains(arrival))
            && !self.walk.limits.has(Limit::Real(name))
            && self.walk.allows_choice(own_phi);
        if helps {
            self.arrivals.extend(arrivals.iter().map(|&arrival| (name, arrival)));
        }
        helps
    }

    fn match_phi(&mut self, name: Name, phi: NodeId, value: NodeId, own_phi: Option<NodeId>) {
        if self.walk.is_tracked(value) {
            let (virtuals, other) = self.walk.cases_at_end(self.block, value);
            // What the last turn has made, and this one stores in a new object, is a list with no end.
            let is_from_last_turn =
                |case: &Case| self.open.contents.contains_key(&case.value) && !self.open.kept.contains(&case.value);
            let mut arrivals: Vec<Arrival> = virtuals.iter().map(|case| self.arrival_of(case.value)).collect();
            arrivals.extend(other.map(|other| self.arrival_of_other(other.value)));
            let may_stay_virtual = !virtuals.is_empty() && !virtuals.iter().any(is_from_last_turn);
            if may_stay_virtual && self.ask_for(name, &arrivals, own_phi) {
                return;
            }
        }
        let real = self.walk.make_real_in(self.block, value);
        self.walk.set_edge(self.join, phi, BACK_EDGE, real);
    }

    fn match_cases(&mut self, name: Name, cases: &[(Kind, Case)], value: NodeId, own_phi: Option<NodeId>) {
        let (virtuals, other) = self.walk.cases_at_end(self.block, value);
        // If each turn has to allocate all the same, flags only add to its work.
        let is_allocated = |&(kind, case): &(Kind, Case)| {
            matches!(kind, Kind::Taken(_)) && matches!(self.standing(case.value), Standing::Real(_))
        };
        if (virtuals.is_empty() && value != BLANK) || (cases.len() > 1 && cases.iter().any(is_allocated)) {
            return self.failures.push(Limit::Real(name));
        }

        let mut arriving: SmallVec<[Option<Case>; 4]> = smallvec::smallvec![None; cases.len()];
        let mut missing = Vec::new();
        for case in virtuals.iter().copied().chain(other) {
            let layout = self.walk.objects.get(&case.value).map(|object| object.layout);
            let arrival =
                if layout.is_some() { self.arrival_of(case.value) } else { self.arrival_of_other(case.value) };
            let fits = |&(kind, _): &(Kind, Case)| match (kind, arrival) {
                (Kind::Own(object), _) => object == case.value,
                (Kind::Taken(own), Arrival::New(layout, _)) => own == layout,
                (Kind::Other { is_primitive }, Arrival::Real) => !is_primitive,
                (Kind::Other { .. }, Arrival::Primitive) => true,
                _ => false,
            };
            let Some(index) = cases.iter().position(fits) else {
                missing.push(arrival);
                continue;
            };
            // One object cannot have two identities in the next turn.
            let is_taken_twice =
                matches!(arrival, Arrival::New(..)) && self.join.taken.insert((0, case.value), name).is_some();
            if arriving[index].replace(case).is_some() || is_taken_twice {
                return self.failures.push(Limit::Real(name));
            }
        }
        if !missing.is_empty() {
            if !self.ask_for(name, &missing, own_phi) {
                self.failures.push(Limit::Real(name));
            }
            return;
        }

        for (&(kind, own), arriving) in cases.iter().zip(arriving) {
            if cases.len() > 1 {
                let flag = arriving.map_or(self.walk.builder.boolean(false), |case| case.flag);
                self.walk.set_edge(self.join, own.flag, BACK_EDGE, flag);
            }
            let value = arriving.map_or(BLANK, |case| case.value);
            match kind {
                Kind::Own(_) => {}
                Kind::Taken(_) => self.match_contents(self.walk.objects[&own.value].name, own.value, value),
                Kind::Other { .. } => self.walk.set_edge(self.join, own.value, BACK_EDGE, value),
            }
        }
    }
}
