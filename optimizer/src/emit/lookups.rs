//! Accesses through the stub caches, for sites with too many shapes or names to test one by one.

use fanjet_graph::{BranchHint, Label, NodeId, Op, Operator, Regions, Rep, Traits};
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::ic::Question;
use fanjet_runtime::{PropertyKey, Value};
use fanjet_typefeedback::Observed;

use super::Site;
use crate::claims::Proved;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, types};

/// `(receiver, key, state)` Answers the [`Question`] that is its parameter, or exits if that takes a script.
pub static LOOK_UP: Operator =
    Operator::fixed("LookUp", Rep::Tagged, Traits::EXITS.union(Traits::COLLECTS), Regions::NONE).giving(types::VALUE);
/// Likewise, for the value under a constant name other than `length`. Only a store to a property can change that.
pub static LOOK_UP_NAME: Operator = Operator::fixed("LookUpName", Rep::Tagged, Traits::EXITS, Regions::NONE)
    .giving(types::VALUE)
    .looking_in(fields::ANY_SLOT.at(u16::MAX as u32));
/// `(receiver, key)` Answers the [`Question`] if the stub cache can, and else gives the hole.
pub static PROBE: Operator = Operator::fixed("Probe", Rep::Tagged, Traits::REMOVABLE, Regions::NONE);
/// `(receiver, key, value)` Does the [`Store`] that is its parameter if the stub cache knows how, and says whether.
pub static TRY_STORE: Operator =
    Operator::fixed("TryStore", Rep::Bool, Traits::FIXED, Regions::NONE.with(fields::PROPERTIES).with(fields::SHAPES));

impl Site<'_, '_, '_> {
    /// Answers `question` without clobbering memory, unless the site has had to call a getter or a proxy. It then takes
    /// `by_runtime` for all that the stub cache cannot answer.
    pub(super) fn look_up(
        &mut self,
        receiver: NodeId,
        key: NodeId,
        question: Question,
        observed: Observed,
        by_runtime: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let key = self.likely_atom(key, observed);
        if !observed.contains(Observed::CALLS) && self.attempt(question) {
            return self.look_up_quietly(receiver, key, question);
        }
        let answer = self.b.custom(&PROBE, question as u64, &[receiver, key]);
        let is_unknown = self.b.has_type(answer, types::HOLE);
        let mut done = Label::default();
        self.b.goto_unless(is_unknown, BranchHint::None, &mut done, &[answer]);
        let answer = by_runtime(self);
        self.b.goto(&mut done, &[answer]);
        self.b.bind_value(done)
    }

    fn look_up_quietly(&mut self, receiver: NodeId, key: NodeId, question: Question) -> NodeId {
        let length = self.cx.vm().names.length;
        let constant = self.b.graph.known_value(key).and_then(PropertyKey::from_value);
        let is_name = constant.is_some_and(|key| key.as_index().is_none() && key != length);
        let op = match question {
            Question::Value if is_name => Op::Custom(&LOOK_UP_NAME, 0),
            _ => Op::Custom(&LOOK_UP, question as u64),
        };
        let inputs = [receiver, key, self.states.before(self.b)];
        let answer = self.b.add_speculative(op, Rep::Tagged, &inputs, self.speculation(Guess::PlainProperty));
        if matches!(question, Question::Value | Question::PrivateValue) {
            return answer;
        }
        let is_there = self.b.is_value(answer, Value::TRUE);
        self.b.boxed(is_there)
    }

    /// The stub caches know names only as atoms.
    pub(super) fn likely_atom(&mut self, key: NodeId, observed: Observed) -> NodeId {
        if !observed.contains(Observed::UNINTERNED_KEY) || self.b.graph.constant(key).is_some() {
            return key;
        }
        let is_string = self.b.has_type(key, types::STRING);
        let mut done = Label::default();
        self.b.goto_unless(is_string, BranchHint::Likely, &mut done, &[key]);
        let string = Proved::here(self.b, key);
        let atom = self.interned(string);
        self.b.goto(&mut done, &[atom]);
        self.b.bind_value(done)
    }

    pub(super) fn try_store(&mut self, how: Store, [receiver, key, value]: [NodeId; 3], observed: Observed) -> NodeId {
        let key = self.likely_atom(key, observed);
        self.b.custom(&TRY_STORE, how as u64, &[receiver, key, value])
    }

    /// `hasOwnProperty` and `Object.hasOwn`
    pub(super) fn has_own(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        if let Some(answer) = self.has_known_key(object, key) {
            return Some(answer);
        }
        if !self.attempt(Question::HasOwn) {
            return None;
        }
        let mut done = Label::default();
        if let Some(enumerated) = self.enumerated(key) {
            let mut other = Label::default();
            self.unless_enumerated_shape(object, enumerated.list, &mut other);
            let yes = self.b.value(true);
            self.b.goto(&mut done, &[yes]);
            self.b.bind(other);
        }
        let answer = self.look_up_quietly(object, key, Question::HasOwn);
        self.b.goto(&mut done, &[answer]);
        Some(self.b.bind_value(done))
    }
}
