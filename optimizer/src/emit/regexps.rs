//! Regular expression literals, `test`, `exec` and `match`. The runtime is given only the pattern, so the object need
//! not exist.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId, likely_field, likely_value};
use fanjet_runtime::regexp::{self, Pattern, RegExp, Shapes};
use fanjet_runtime::{Gc, Protector, Value};

use super::Site;
use crate::claims::Proved;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{natives, types};

/// The array for a pattern with more groups is made by one call, not by a call for each.
const MAX_INLINE_GROUPS: usize = 8;

/// A search that has run.
struct Search {
    pattern: NodeId,
    subject: NodeId,
    is_found: NodeId,
}

impl Site<'_, '_, '_> {
    /// A new object for the literal that is constant number `index`, if its site has run.
    pub fn regexp_literal(&mut self, index: NodeId) -> Option<NodeId> {
        let index = self.b.graph.known_value(index)?.as_int()? as usize;
        let pattern = Gc::<Pattern>::from_value(self.cx.linked(self.unit.function, |linked| linked.constants[index]))?;
        let shape = Shapes::of_realm(&mut self.cx.vm()).regexp;
        let slots = [self.b.value(pattern), self.b.value(0)];
        Some(self.create_object(shape, &slots))
    }

    pub(super) fn regexp_test(&mut self, regexp: NodeId, subject: NodeId) -> Option<NodeId> {
        if !self.cx.relies_on(Protector::RegExp) {
            return None;
        }
        Some(self.search(regexp, subject, None)?.is_found)
    }

    pub(super) fn regexp_exec(&mut self, regexp: NodeId, subject: NodeId) -> Option<NodeId> {
        let known = self.likely_pattern(regexp).filter(|&pattern| self.attempt(Value::from(pattern)));
        self.exec(regexp, subject, known)
    }

    /// `subject.match(regexp)` is `regexp.exec(subject)`, unless the pattern is global.
    pub(super) fn string_match(&mut self, subject: NodeId, regexp: NodeId) -> Option<NodeId> {
        let pattern = self.likely_pattern(regexp)?;
        let is_global = pattern.data(&self.cx.vm()).is_global();
        if is_global || !self.attempt(Value::from(pattern)) || !self.cx.relies_on(Protector::RegExp) {
            return None;
        }
        self.exec(regexp, subject, Some(pattern))
    }

    /// The pattern of a constant, or of a literal in this graph.
    fn likely_pattern(&mut self, object: NodeId) -> Option<Gc<Pattern>> {
        if let Some(constant) = self.b.graph.known_value(likely_value(self.b.graph, object)) {
            return Some(RegExp::of(constant)?.pattern());
        }
        let key = self.cx.vm().symbols.pattern;
        let object = Proved::here(self.b, object);
        let (_, field) = self.locate(object, regexp::PATTERN, key);
        Gc::from_value(self.b.graph.known_value(likely_field(self.b.graph, object.value, &field)?)?)
    }

    fn exec(&mut self, regexp: NodeId, subject: NodeId, known: Option<Gc<Pattern>>) -> Option<NodeId> {
        let search = self.search(regexp, subject, known)?;
        let null = self.b.value(Value::NULL);
        let mut done = Label::default();
        self.b.goto_unless(search.is_found, BranchHint::None, &mut done, &[null]);
        let group_count = known.and_then(|pattern| pattern.data(&self.cx.vm()).plain_group_count());
        let array = match group_count {
            Some(count) if count <= MAX_INLINE_GROUPS => self.match_array(&search, count),
            _ => self.call(&natives::LATEST_MATCH_ARRAY, &[search.pattern, search.subject]),
        };
        self.b.goto(&mut done, &[array]);
        Some(self.b.bind_value(done))
    }

    /// RegExpBuiltinExec, short of making the array. The last attempt must have been on `known`, if that is given.
    fn search(&mut self, regexp: NodeId, subject: NodeId, known: Option<Gc<Pattern>>) -> Option<Search> {
        let shape = Shapes::of_realm(&mut self.cx.vm()).regexp;
        if !self.b.graph.can_be(subject, types::STRING) || (known.is_none() && !self.attempt(shape)) {
            return None;
        }
        let pattern_key = self.cx.vm().symbols.pattern;
        let index_key = self.cx.vm().names.last_index;
        let object = self.require_shape(regexp, shape);
        self.require_string(subject);
        let mut pattern = self.load_slot(object, regexp::PATTERN, pattern_key);
        if let Some(known) = known {
            let is_known = self.b.is_value(pattern, known.into());
            self.guard(is_known, Guess::Target);
            pattern = self.b.value(known);
        }
        let last_index = self.load_slot(object, regexp::LAST_INDEX, index_key);
        let last_index = self.require_int32(last_index);

        let outcome = self.call(&natives::RUN_PATTERN, &[pattern, subject, last_index]);
        let zero = self.b.int32(0);
        let has_run = self.b.compare(Condition::LessOrEqual, zero, outcome);
        self.guard(has_run, Guess::QuickCase);
        let next_index = self.b.int_with(IntOp::ShiftRight, outcome, 1);
        let next_index = self.b.boxed(next_index);
        let (_, field) = self.locate(object, regexp::LAST_INDEX, index_key);
        self.b.store(field, regexp, next_index);
        let low_bit = self.b.int_with(IntOp::And, outcome, 1);
        Some(Search { pattern, subject, is_found: self.b.is_not(low_bit, 0) })
    }

    /// Where escape analysis removes this array, the groups that are not used go with it.
    fn match_array(&mut self, search: &Search, group_count: usize) -> NodeId {
        let mut groups = Vec::new();
        for index in 0..group_count {
            let index = self.b.int32(index as i32);
            groups.push(self.call(&natives::LATEST_GROUP, &[search.pattern, search.subject, index]));
        }
        let start = self.call(&natives::LATEST_MATCH_START, &[search.pattern]);
        let properties = [self.b.boxed(start), search.subject, self.b.undefined()];
        let shape = Shapes::of_realm(&mut self.cx.vm()).match_array;
        self.create_array_with(shape, &groups, &properties)
    }
}
