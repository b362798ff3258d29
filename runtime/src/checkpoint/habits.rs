//! Takes back what an odd request has taught the engine, and lets stand what most requests teach it.
//!
//! A protector stays broken, and a property that was overwritten is no constant any more. That is right for a program,
//! but a rewind makes both facts true again. So it mends them, unless the change has become a habit: then mending would
//! only throw code away in each request. A habit ends once enough requests have gone by without it.

use rustc_hash::FxHashMap;

use crate::shape::Shapes;
use crate::{Object, PropertyKey, Protector, Trace, Tracer, Value, Vm};

/// Any more changes are forgotten, so that a request which adds a million globals leaves no list of them.
const MAX_CHANGES: usize = 4096;
/// Nor is a longer name kept alive, if a request has made it.
const MAX_NAME_LENGTH: usize = 64;
/// How often the changes that have not come again are looked at.
const REQUESTS_PER_REVIEW: u64 = 16;

/// What a request has done to a kept object that is watched, or to the engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    /// It has overwritten a property that was a constant.
    Value(Object, PropertyKey),
    /// It has added, removed or redefined a property. As a habit, nothing relies on that property any more.
    Layout(Object, PropertyKey),
    Protector(Protector),
}

/// When a change is a habit, in requests.
struct Rule {
    /// It has come so many times in a row, with gaps no longer than this.
    times: u32,
    longest_gap: u64,
    /// It ends after so long a gap. That doubles each time that it starts again, up to a bound.
    first_patience: u64,
    most_patience: u64,
}

impl Change {
    /// The more a habit costs the requests that do not have it, the more of them it takes.
    fn rule(self) -> Rule {
        match self {
            Self::Value(..) => Rule { times: 2, longest_gap: 1024, first_patience: 64, most_patience: 4096 },
            Self::Layout(..) => Rule { times: 4, longest_gap: 8, first_patience: 32, most_patience: 256 },
            Self::Protector(_) => Rule { times: 8, longest_gap: 2, first_patience: 4, most_patience: 4 },
        }
    }
}

struct Record {
    /// The latest request that made the change.
    latest: u64,
    times: u32,
    patience: u64,
    is_habit: bool,
}

#[derive(Default)]
pub(super) struct Habits {
    /// How many rewinds there have been.
    request: u64,
    records: FxHashMap<Change, Record>,
    /// The changes of this request.
    recent: Vec<Change>,
    /// The protectors that the checkpoint itself has broken, as bits.
    lost_protectors: u16,
    protector_breaks: u64,
}

impl Habits {
    pub(super) fn new(lost_protectors: u16) -> Self {
        Self { request: 1, lost_protectors, ..Self::default() }
    }

    /// The objects are kept, and the keys must not make way for others.
    pub(super) fn trace(&self, tracer: &mut Tracer) {
        for change in self.records.keys() {
            if let Change::Value(_, key) | Change::Layout(_, key) = change {
                key.trace(tracer);
            }
        }
    }

    fn note(&mut self, change: Change) {
        let rule = change.rule();
        self.protector_breaks += u64::from(matches!(change, Change::Protector(_)));
        if self.records.len() >= MAX_CHANGES
            && matches!(change, Change::Layout(..))
            && !self.records.contains_key(&change)
        {
            return;
        }
        let first = Record { latest: 0, times: 0, patience: rule.first_patience, is_habit: false };
        let record = self.records.entry(change).or_insert(first);
        if record.latest != self.request {
            record.times = if self.request - record.latest <= rule.longest_gap { record.times + 1 } else { 1 };
            record.times = record.times.min(rule.times);
            record.latest = self.request;
            self.recent.push(change);
        }
    }

    /// The changes that have just become habits, and those that are to be taken back.
    fn end_request(&mut self, shapes: &Shapes) -> (Vec<Change>, Vec<Change>) {
        let mut begun = Vec::new();
        let mut ended = Vec::new();
        for change in std::mem::take(&mut self.recent) {
            // The property was the request's own.
            if matches!(change, Change::Value(object, key) if shapes[object.shape()].find(key).is_none()) {
                self.records.remove(&change);
                continue;
            }
            let record = self.records.get_mut(&change).expect("a recent change has a record");
            if record.is_habit {
                continue;
            }
            record.is_habit = record.times >= change.rule().times;
            if record.is_habit { &mut begun } else { &mut ended }.push(change);
        }
        if self.request.is_multiple_of(REQUESTS_PER_REVIEW) {
            self.records.retain(|&change, record| {
                let rule = change.rule();
                let gap = self.request - record.latest;
                if record.is_habit && gap >= record.patience {
                    record.is_habit = false;
                    record.patience = (2 * record.patience).min(rule.most_patience);
                    ended.push(change);
                }
                record.is_habit || gap <= rule.longest_gap.max(record.patience)
            });
        }
        self.request += 1;
        (begun, ended)
    }
}

impl Vm {
    /// Must accompany `change`, if there may be a checkpoint.
    #[inline]
    pub(crate) fn note_change(&mut self, change: Change) {
        if self.checkpoint.is_some() {
            self.note_change_since_checkpoint(change);
        }
    }

    #[cold]
    fn note_change_since_checkpoint(&mut self, change: Change) {
        let is_mendable = match change {
            Change::Value(object, key) | Change::Layout(object, key) => {
                self.tenure(key.0);
                let is_short = key.0.as_string().is_some_and(|name| name.len() <= MAX_NAME_LENGTH);
                Value::from(object).outlasts_rewinds() && (is_short || key.0.outlasts_rewinds())
            }
            Change::Protector(protector) => self.checkpoint().habits.lost_protectors & protector.bit() == 0,
        };
        if is_mendable {
            self.checkpoint().habits.note(change);
        }
    }

    /// Notes a store that nothing has reported, because its property was no constant at the time.
    pub(super) fn note_repeated_store(&mut self, object: Object, key: PropertyKey) {
        let habits = &mut self.checkpoint().habits;
        if habits.records.contains_key(&Change::Value(object, key)) {
            habits.note(Change::Value(object, key));
            self.break_guards(object, Some(key));
        }
    }

    /// Grows with each request that breaks a protector which the checkpoint had.
    pub fn protector_breaks(&self) -> u64 {
        self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.habits.protector_breaks)
    }

    /// Whether requests keep adding or removing this property, so that no cache and no code may rely on it.
    #[inline]
    pub(crate) fn is_restless(&self, object: Object, key: PropertyKey) -> bool {
        let record = |checkpoint: &super::Checkpoint| {
            checkpoint.habits.records.get(&Change::Layout(object, key)).is_some_and(|record| record.is_habit)
        };
        self.checkpoint.as_deref().is_some_and(record)
    }

    /// Ends a rewind.
    pub(super) fn settle_habits(&mut self) {
        let checkpoint = self.checkpoint.as_mut().expect("a checkpoint has been taken");
        let (begun, ended) = checkpoint.habits.end_request(&self.shapes);
        for change in begun {
            if let Change::Layout(object, key) = change {
                self.stop_relying_on(object, key);
            }
        }
        for change in ended {
            match change {
                Change::Value(object, key) => object.make_constant_again(self, key),
                Change::Layout(object, _) => object.forget_renewals(self),
                Change::Protector(protector) => self.mend_protector(protector),
            }
        }
    }
}
