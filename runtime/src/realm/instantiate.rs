//! Makes standard objects from their definitions, and their properties when they are first read.

use std::sync::Arc;

use super::definition::{Base, Content};
use super::{Definition, Member, Realm, Standard};
use crate::{Builtin, Function, Object, PropertyFlags, PropertyKey, Trace, Value, Vm};

static FUNCTION_PROTOTYPE: Builtin = Builtin::new("", 0, |_, _| Ok(Value::UNDEFINED));

/// What a property that has not been made yet will hold. Its slot holds the index of this record.
#[derive(Clone, Copy, Trace)]
pub(super) struct LazyProperty {
    #[trace(skip)]
    realm: Realm,
    #[trace(skip)]
    pub(super) source: Source,
    /// A hole until it is made. It is kept, because an alias must get the same value.
    pub(super) value: Value,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Standard(Standard),
    Member(&'static Member),
    /// An index among the host's globals.
    Host(usize),
}

impl Vm {
    pub(super) fn definitions(&self) -> impl Iterator<Item = &'static Definition> + Clone + use<> {
        self.realms.library.iter().flat_map(|family| family.iter())
    }

    /// Makes the current realm's object `id`. One that the library does not define is an empty ordinary object.
    #[cold]
    pub(super) fn instantiate(&mut self, id: Standard) -> Object {
        let parts = self.definitions().filter(move |definition| definition.id == id);
        let definition = parts.clone().find(|definition| !matches!(definition.base, Base::Extension));
        let object = self.create_standard(id, definition);
        self.realms.data_mut(self.realm).standards[id as usize] = Some(object);
        object.materialize_function(self);
        object.make_unique(self);
        match definition.map(|definition| definition.base) {
            Some(Base::Constructor { prototype, .. }) => {
                let prototype = self.standard(prototype);
                Function(object).set_class_prototype(self, prototype);
            }
            Some(Base::Prototype { constructor }) => {
                self.add_lazy(object, self.names.constructor, Source::Standard(constructor), PropertyFlags::HIDDEN);
            }
            _ => {}
        }
        if id == Standard::Global {
            for (name, id) in self.definitions().filter_map(|global| Some((global.global_name?, global.id))) {
                let key = self.key(name);
                self.add_lazy(object, key, Source::Standard(id), PropertyFlags::HIDDEN);
            }
        }
        let members = parts.flat_map(|definition| definition.members);
        for member in members.clone() {
            self.add_member(object, member);
        }
        for member in members {
            if let Content::Guard(protector) = member.content {
                let key = self.member_key(member.name);
                self.guard(object, key, protector);
            }
        }
        if id == Standard::ThrowTypeError {
            object.restrict(self, crate::IntegrityLevel::Frozen);
        }
        self.adopt(object.into());
        object
    }

    fn create_standard(&mut self, id: Standard, definition: Option<&'static Definition>) -> Object {
        let parent = definition.and_then(|definition| definition.parent).map(|parent| self.standard(parent));
        if let Some(Definition { base: Base::Function(builtin) | Base::Constructor { builtin, .. }, .. }) = definition {
            let function = *self.new_builtin(builtin);
            if parent.is_some() {
                function.replace_prototype(self, parent);
            }
            return function;
        }
        if matches!(id, Standard::ObjectPrototype | Standard::Helpers) {
            return self.new_object_with_prototype(None);
        }
        let parent = parent.unwrap_or_else(|| self.standard(Standard::ObjectPrototype));
        match (id, definition.and_then(|definition| definition.create)) {
            (_, Some(create)) => create(self, parent),
            (Standard::ArrayPrototype, _) => *self.new_array_with_prototype(parent),
            (Standard::FunctionPrototype, _) => *self.new_builtin(&FUNCTION_PROTOTYPE),
            _ => self.new_object_with_prototype(Some(parent)),
        }
    }

    fn member_key(&mut self, name: &str) -> PropertyKey {
        match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
            Some(symbol) => self.symbols.iter().find(|&(name, _)| name == symbol).expect("a well-known symbol").1,
            None => self.key(name),
        }
    }

    fn add_member(&mut self, object: Object, member: &'static Member) {
        let key = self.member_key(member.name);
        match member.content {
            Content::Guard(_) => {}
            Content::Number(number) => object.add_property(self, key, number.into(), member.flags),
            Content::Accessor { .. } => {
                self.add_lazy(object, key, Source::Member(member), member.flags | PropertyFlags::ACCESSOR);
            }
            Content::Alias(original) => {
                let original = self.member_key(original);
                let shape = &self.shapes[object.shape()];
                let (index, flags) = shape.find(original).expect("an alias follows its original");
                let ticket = object.slot(shape.place(index)).get();
                object.add_property(self, key, ticket, flags);
            }
            _ => self.add_lazy(object, key, Source::Member(member), member.flags),
        }
    }

    fn add_lazy(&mut self, object: Object, key: PropertyKey, source: Source, flags: PropertyFlags) {
        let ticket = self.new_ticket(source);
        object.add_property(self, key, ticket.into(), flags | PropertyFlags::LAZY);
    }

    /// What the slot of a lazy property holds until its value is made from `source`.
    pub(super) fn new_ticket(&mut self, source: Source) -> usize {
        self.realms.add_ticket(self.realm, LazyProperty { realm: self.realm, source, value: Value::HOLE })
    }

    /// The value of the lazy property whose slot holds `ticket`.
    #[cold]
    pub(crate) fn lazy_value(&mut self, ticket: Value) -> Value {
        let index = ticket.as_int().expect("a lazy slot holds an index") as usize;
        let LazyProperty { realm, source, value } = self.realms.lazy[index];
        if value.is_hole() {
            self.realms.lazy[index].value = self.in_realm(realm, |vm| match source {
                Source::Standard(id) => vm.standard(id).into(),
                Source::Member(member) => vm.member_value(member),
                Source::Host(index) => {
                    let make = Arc::clone(&vm.realms.host_globals[index].make);
                    make(vm)
                }
            });
            self.in_realm(realm, |vm| vm.adopt(vm.realms.lazy[index].value));
        }
        self.realms.lazy[index].value
    }

    /// As [`Self::lazy_value`], but it makes nothing.
    pub(crate) fn lazy_value_if_made(&self, ticket: Value) -> Option<Value> {
        let value = self.realms.lazy.get(ticket.as_int()? as usize)?.value;
        (!value.is_hole()).then_some(value)
    }

    fn member_value(&mut self, member: &'static Member) -> Value {
        match &member.content {
            Content::Function(builtin) => self.new_builtin(builtin).into(),
            Content::Accessor { getter, setter } => {
                let getter = self.new_accessor_function(getter, "get");
                let setter = setter.as_ref().map(|setter| self.new_accessor_function(setter, "set"));
                self.new_accessor(getter, setter.unwrap_or_default()).into()
            }
            Content::Text(text) => self.atom(text).into(),
            Content::Standard(id) => self.standard(*id).into(),
            Content::Computed(make) => make(self),
            Content::Number(_) | Content::Alias(_) | Content::Guard(_) => unreachable!("these are never lazy"),
        }
    }

    fn new_accessor_function(&mut self, builtin: &'static Builtin, prefix: &str) -> Value {
        let function = self.new_builtin(builtin);
        let name = self.new_string(&format!("{prefix} {}", builtin.name));
        function.insert(self, self.names.name, name, PropertyFlags::CONFIGURABLE);
        function.into()
    }
}
