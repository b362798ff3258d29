//! Destructuring. Binding patterns and assignment patterns are first put in one form.

use oxc_ast::ast::*;

use super::builder::At;
use super::function::Naming;
use super::iteration::Iterator;
use super::reference::{Base, Key, Reference};
use super::{Arg, Generator};
use crate::scope::Name;
use crate::{Literal, Op, Reg, Regs, RuntimeFn, Test};

pub(super) enum Pattern<'s, 'a> {
    /// A variable, which is initialized rather than assigned if it is `lexical`.
    Name {
        name: Name,
        lexical: bool,
        at: At,
    },
    Member(&'s MemberExpression<'a>),
    Array {
        elements: Vec<Option<Element<'s, 'a>>>,
        rest: Option<Box<Self>>,
    },
    Object {
        properties: Vec<(PatternKey<'s, 'a>, Element<'s, 'a>)>,
        rest: Option<Box<Self>>,
    },
}

pub(super) enum PatternKey<'s, 'a> {
    Shorthand(Name),
    Written(&'s PropertyKey<'a>),
}

pub(super) struct Element<'s, 'a> {
    pub target: Pattern<'s, 'a>,
    pub default: Option<&'s Expression<'a>>,
    /// Whether an anonymous function as the default takes the target's name.
    pub names: bool,
    pub at: At,
}

impl<'a> Generator<'a> {
    pub fn binding_pattern<'s>(&mut self, pattern: &'s BindingPattern<'a>, lexical: bool) -> Pattern<'s, 'a> {
        match pattern {
            BindingPattern::BindingIdentifier(it) => Pattern::Name { name: self.intern(it.name), lexical, at: at!(it) },
            BindingPattern::AssignmentPattern(it) => self.binding_pattern(&it.left, lexical),
            BindingPattern::ArrayPattern(it) => Pattern::Array {
                elements: it.elements.iter().map(|e| e.as_ref().map(|e| self.binding_element(e, lexical))).collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(self.binding_pattern(&rest.argument, lexical))),
            },
            BindingPattern::ObjectPattern(it) => Pattern::Object {
                properties: (it.properties.iter())
                    .map(|property| {
                        (PatternKey::Written(&property.key), self.binding_element(&property.value, lexical))
                    })
                    .collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(self.binding_pattern(&rest.argument, lexical))),
            },
        }
    }

    pub fn binding_element<'s>(&mut self, pattern: &'s BindingPattern<'a>, lexical: bool) -> Element<'s, 'a> {
        let default = if let BindingPattern::AssignmentPattern(it) = pattern { Some(&it.right) } else { None };
        Element { target: self.binding_pattern(pattern, lexical), default, names: true, at: at!(pattern) }
    }

    pub fn assignment_pattern<'s>(&mut self, target: &'s AssignmentTarget<'a>) -> Pattern<'s, 'a> {
        match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => Pattern::Array {
                elements: it.elements.iter().map(|e| e.as_ref().map(|e| self.assignment_element(e))).collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(self.assignment_pattern(&rest.target))),
            },
            AssignmentTarget::ObjectAssignmentTarget(it) => Pattern::Object {
                properties: it.properties.iter().map(|property| self.assignment_property(property)).collect(),
                rest: it.rest.as_ref().map(|rest| Box::new(self.assignment_pattern(&rest.target))),
            },
            _ if let Some(member) = target.as_member_expression() => Pattern::Member(member),
            _ => {
                let name = self.intern(target.get_identifier_name().unwrap_or_default());
                Pattern::Name { name, lexical: false, at: at!(target) }
            }
        }
    }

    fn assignment_element<'s>(&mut self, element: &'s AssignmentTargetMaybeDefault<'a>) -> Element<'s, 'a> {
        let (target, default) = match element {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => (&it.binding, Some(&it.init)),
            _ => (element.to_assignment_target(), None),
        };
        let at = at!(element);
        Element { target: self.assignment_pattern(target), default, names: at.span.start == at!(target).span.start, at }
    }

    fn assignment_property<'s>(
        &mut self,
        it: &'s AssignmentTargetProperty<'a>,
    ) -> (PatternKey<'s, 'a>, Element<'s, 'a>) {
        match it {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let name = self.intern(it.binding.name);
                let at = at!(it.binding);
                let target = Pattern::Name { name, lexical: false, at };
                (PatternKey::Shorthand(name), Element { target, default: it.init.as_ref(), names: true, at })
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                (PatternKey::Written(&it.name), self.assignment_element(&it.binding))
            }
        }
    }

    /// Assigns `value`, a register that no target of the pattern lives in. `source` is where it came from.
    pub fn assign_pattern(&mut self, pattern: &Pattern<'_, 'a>, value: Reg, source: At) {
        self.with_temps(|g| {
            let reference = g.prepare_target(pattern);
            g.finish_target(pattern, reference, value, source);
        });
    }

    /// Evaluates what must be evaluated of a target before its value is.
    fn prepare_target(&mut self, pattern: &Pattern<'_, 'a>) -> Option<Reference> {
        match *pattern {
            Pattern::Name { name, lexical: false, at } => Some(self.variable_reference(name, at)),
            Pattern::Member(member) => {
                let mut reference = self.member_reference(member, None);
                // A default may assign the variables that the reference was made from.
                if let Base::Property { key: Key::Value(key), .. } | Base::Super { key: Key::Value(key), .. } =
                    &mut reference.base
                {
                    *key = self.snapshot(*key);
                }
                if let Base::Property { object, .. } | Base::Private { object, .. } = &mut reference.base {
                    *object = self.snapshot(*object);
                }
                Some(reference)
            }
            _ => None,
        }
    }

    fn snapshot(&mut self, src: Reg) -> Reg {
        let copy = self.b.scratch(src);
        self.b.mov(copy, src);
        copy
    }

    fn finish_target(&mut self, pattern: &Pattern<'_, 'a>, reference: Option<Reference>, value: Reg, source: At) {
        match (pattern, reference) {
            (_, Some(reference)) => self.store_reference(reference, value),
            (&Pattern::Name { name, .. }, _) => self.initialize_name(name, value),
            (Pattern::Array { elements, rest }, _) => self.array_pattern(elements, rest.as_deref(), value, source),
            (Pattern::Object { properties, rest }, _) => {
                self.object_pattern(properties, rest.as_deref(), value, source)
            }
            (Pattern::Member(_), None) => {}
        }
    }

    /// Assigns what `load` puts in the register that it is given, or the element's default.
    pub fn assign_element(&mut self, element: &Element<'_, 'a>, load: impl FnOnce(&mut Self, Reg)) {
        self.with_temps(|g| {
            let reference = g.prepare_target(&element.target);
            let value = g.b.temp();
            load(g, value);
            g.apply_default(element, value);
            g.finish_target(&element.target, reference, value, element.at);
        });
    }

    pub fn apply_default(&mut self, element: &Element<'_, 'a>, value: Reg) {
        let Some(default) = element.default else { return };
        let naming = |g: &mut Self| match element.target {
            Pattern::Name { name, .. } if element.names => g.naming(Key::Name(name)),
            _ => Naming::anonymous(),
        };
        self.only_if(Test::Undefined, true, value, |g| g.named_expression(default, naming, value));
    }

    /// Whether the element is a variable whose assignment cannot throw or run code.
    fn is_plain(&self, element: &Element<'_, 'a>) -> bool {
        let Pattern::Name { name, lexical, at } = element.target else { return false };
        element.default.is_none() && (lexical || self.plain_target(name, at).is_some())
    }

    /// As `assign_element`, for a `load` that writes its register once, last.
    fn load_element(&mut self, element: &Element<'_, 'a>, load: impl FnOnce(&mut Self, Reg)) {
        if let Pattern::Name { name, .. } = element.target
            && self.is_plain(element)
            && let Some(register) = self.scopes.lookup(name).and_then(|binding| self.register_of(binding))
        {
            return load(self, register);
        }
        self.assign_element(element, load);
    }

    fn object_pattern(
        &mut self,
        properties: &[(PatternKey<'_, 'a>, Element<'_, 'a>)],
        rest: Option<&Pattern<'_, 'a>>,
        value: Reg,
        source: At,
    ) {
        // Loading a first plain name throws the same error, with nothing to see in between.
        let is_checked_by_load = properties.first().is_some_and(|(key, element)| {
            self.is_plain(element) && !matches!(key, PatternKey::Written(key) if !key.is_identifier())
        });
        if !is_checked_by_load {
            self.require(Test::Nullish, false, value, "Cannot destructure null or undefined", source);
        }
        let mut used: Vec<Key> = Vec::new();
        for (key, element) in properties {
            let mark = self.b.mark();
            let key = match *key {
                PatternKey::Shorthand(name) => Key::Name(name),
                PatternKey::Written(key) => self.property_key(key),
            };
            self.load_element(element, |g, dst| g.load_property(value, key, dst, element.at));
            if rest.is_some() { used.push(key) } else { self.b.release(mark) }
        }
        if let Some(rest) = rest {
            let reference = self.prepare_target(rest);
            let object = self.b.temp();
            self.rest_object(value, &used, object, source);
            self.finish_target(rest, reference, object, source);
        }
    }

    fn rest_object(&mut self, value: Reg, used: &[Key], dst: Reg, at: At) {
        let name = |key: &Key| if let Key::Name(name) = key { Some(*name) } else { None };
        if let Some(mut names) = used.iter().map(name).collect::<Option<Vec<Name>>>() {
            let mut seen = rustc_hash::FxHashSet::default();
            names.retain(|&name| seen.insert(name));
            return self.copy_object(value, &names, true, dst, at);
        }
        self.create_object(&[], Regs::NONE, 0, dst);
        let mut arguments: Vec<Arg> = vec![dst.into(), value.into()];
        arguments.extend(used.iter().map(|&key| Arg::from(key)));
        self.runtime_effect(RuntimeFn::CopyDataProperties, &arguments);
    }

    fn array_pattern(
        &mut self,
        elements: &[Option<Element<'_, 'a>>],
        rest: Option<&Pattern<'_, 'a>>,
        value: Reg,
        at: At,
    ) {
        let object = self.b.temp();
        let end = self.b.label();
        let iterator = if rest.is_none() && elements.iter().flatten().all(|element| self.is_plain(element)) {
            // No code runs between the steps, so the array cannot change, and reading past its end gives `undefined`.
            let is_fast = self.is_fast_array(value, at);
            self.only_if(Test::Truthy, true, is_fast, |g| {
                for (index, element) in elements.iter().enumerate().filter_map(|(i, e)| Some((i, e.as_ref()?))) {
                    g.load_int(index as i32, object);
                    g.load_element(element, |g, dst| g.load_keyed(value, object, dst, element.at));
                }
                g.b.jump(end);
            });
            self.b.mov(object, value);
            self.open_iterator(object, at)
        } else {
            self.b.mov(object, value);
            self.open_fast_iterator(object, at)
        };
        let done = self.b.temp();
        self.load_bool(false, done);
        let start = self.b.pc();
        let finally = self.intercept_exits(|g| {
            for element in elements {
                match element {
                    Some(element) => g.assign_element(element, |g, dst| g.next_element(iterator, done, Some(dst))),
                    None => g.next_element(iterator, done, None),
                }
            }
            if let Some(rest) = rest {
                g.array_rest(iterator, done, rest);
            }
        });
        let handler = self.b.protect(start);
        self.only_if(Test::Truthy, false, done, |g| g.close(iterator));
        self.b.jump(end);
        self.b.catch(handler, finally.value);
        self.only_if(Test::Truthy, false, done, |g| g.close_quietly(iterator));
        self.b.emit(Op::Throw { rethrow: true, src: finally.value });
        self.b.bind(finally.entry);
        self.only_if(Test::Truthy, false, done, |g| g.close(iterator));
        self.resume_exits(&finally);
        self.b.bind(end);
    }

    /// `done` is true during the step, so that an iterator that throws is not closed.
    fn next_element(&mut self, iterator: Iterator, done: Reg, dst: Option<Reg>) {
        let end = self.b.label();
        if let Some(dst) = dst {
            self.load_literal(Literal::Undefined, dst);
        }
        self.jump_if(Test::Truthy, true, done, end);
        self.load_bool(true, done);
        self.step(iterator, dst, end);
        self.load_bool(false, done);
        self.b.bind(end);
    }

    fn array_rest(&mut self, iterator: Iterator, done: Reg, rest: &Pattern<'_, 'a>) {
        let reference = self.prepare_target(rest);
        let array = self.b.temp();
        let end = self.b.label();
        self.b.emit(Op::CreateArray { dst: array, values: Regs::NONE });
        self.jump_if(Test::Truthy, true, done, end);
        self.load_bool(true, done);
        self.repeat(iterator.at, |g| {
            let src = g.b.temp();
            g.step(iterator, Some(src), end);
            g.b.emit(Op::AppendElement { array, src });
        });
        self.b.bind(end);
        self.finish_target(rest, reference, array, iterator.at);
    }
}
