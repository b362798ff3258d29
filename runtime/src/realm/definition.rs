//! Static descriptions of the standard objects. A realm makes each object, and each property, on first use.

use fanjet_bytecode::ScriptFunction;

use super::Standard;
use crate::abi::{Effects, RuntimeCall};
use crate::{Builtin, Intrinsic, NativeBody, Object, PropertyFlags, Protector, Value, Vm};

/// Every family of definitions that an engine offers.
pub type Library = &'static [&'static [Definition]];

#[derive(Clone, Copy)]
pub(super) enum Base {
    /// Adds members to an object that is defined elsewhere.
    Extension,
    Object,
    Prototype {
        constructor: Standard,
    },
    Function(Builtin),
    Constructor {
        builtin: Builtin,
        prototype: Standard,
    },
}

/// Describes one standard object.
#[derive(Clone, Copy)]
pub struct Definition {
    pub(super) id: Standard,
    pub(super) base: Base,
    pub(super) parent: Option<Standard>,
    pub(super) members: &'static [Member],
    pub(super) global_name: Option<&'static str>,
    pub(super) create: Option<fn(&mut Vm, Object) -> Object>,
}

impl Definition {
    const fn new(id: Standard, base: Base, members: &'static [Member]) -> Self {
        Self { id, base, parent: None, members, global_name: None, create: None }
    }

    /// An ordinary object, such as `Math`.
    pub const fn object(id: Standard, members: &'static [Member]) -> Self {
        Self::new(id, Base::Object, members)
    }

    /// An ordinary object whose `constructor` property is `constructor`.
    pub const fn prototype(id: Standard, constructor: Standard, members: &'static [Member]) -> Self {
        Self::new(id, Base::Prototype { constructor }, members)
    }

    /// A function whose `prototype` property is `prototype`. It is a global under the built-in's name, unless it is
    /// [hidden](Self::hidden).
    pub const fn constructor(id: Standard, builtin: Builtin, prototype: Standard, members: &'static [Member]) -> Self {
        Self::new(id, Base::Constructor { builtin, prototype }, members).global(builtin.name)
    }

    /// A function that needs an id because it is reached in several ways.
    pub const fn function(id: Standard, builtin: Builtin, members: &'static [Member]) -> Self {
        Self::new(id, Base::Function(builtin), members)
    }

    /// More members for an object that another family defines, or for [`Standard::Global`] or [`Standard::Helpers`].
    pub const fn extend(id: Standard, members: &'static [Member]) -> Self {
        Self::new(id, Base::Extension, members)
    }

    /// Inherits from `parent`, instead of from `Object.prototype` or `Function.prototype`.
    pub const fn inherits(self, parent: Standard) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Is also the global `name`.
    pub const fn global(self, name: &'static str) -> Self {
        Self { global_name: Some(name), ..self }
    }

    /// Is no global.
    pub const fn hidden(self) -> Self {
        Self { global_name: None, ..self }
    }

    /// Is not an ordinary object, but what `create` makes from its prototype.
    pub const fn created_by(self, create: fn(&mut Vm, Object) -> Object) -> Self {
        Self { create: Some(create), ..self }
    }

    /// The object itself if it is a function, and its methods, getters and setters.
    pub fn builtins(&self) -> Vec<Builtin> {
        let mut builtins = Vec::new();
        if let Base::Function(builtin) | Base::Constructor { builtin, .. } = self.base {
            builtins.push(builtin);
        }
        for member in self.members {
            match member.content {
                Content::Function(builtin) => builtins.push(builtin),
                Content::Accessor { getter, setter } => builtins.extend(std::iter::once(getter).chain(setter)),
                _ => {}
            }
        }
        builtins
    }
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Function(Builtin),
    Accessor { getter: Builtin, setter: Option<Builtin> },
    Number(f64),
    Text(&'static str),
    Standard(Standard),
    Computed(fn(&mut Vm) -> Value),
    Alias(&'static str),
    Guard(Protector),
}

/// Describes one property of a standard object. A name such as `"[Symbol.iterator]"` stands for that symbol.
#[derive(Clone, Copy)]
pub struct Member {
    pub(super) name: &'static str,
    pub(super) content: Content,
    pub(super) flags: PropertyFlags,
}

impl Member {
    const fn new(name: &'static str, content: Content, flags: PropertyFlags) -> Self {
        Self { name, content, flags }
    }

    /// A method written in Rust.
    pub const fn method(name: &'static str, length: u8, body: impl NativeBody) -> Self {
        Self::new(name, Content::Function(Builtin::new(name, length, body)), PropertyFlags::HIDDEN)
    }

    /// A method written in JavaScript; see [`Builtin::script`].
    pub const fn script(name: &'static str, length: u8, function: &'static ScriptFunction) -> Self {
        Self::new(name, Content::Function(Builtin::script(name, length, function)), PropertyFlags::HIDDEN)
    }

    /// An accessor with no setter.
    pub const fn getter(name: &'static str, getter: impl NativeBody) -> Self {
        let content = Content::Accessor { getter: Builtin::new(name, 0, getter), setter: None };
        Self::new(name, content, PropertyFlags::CONFIGURABLE)
    }

    /// An accessor.
    pub const fn accessor(name: &'static str, getter: impl NativeBody, setter: impl NativeBody) -> Self {
        let getter = Builtin::new(name, 0, getter);
        let setter = Some(Builtin::new(name, 1, setter));
        Self::new(name, Content::Accessor { getter, setter }, PropertyFlags::CONFIGURABLE)
    }

    /// `get [Symbol.species]`, which returns its receiver.
    pub const fn species() -> Self {
        Self::getter("[Symbol.species]", |_, args| Ok(args.this))
    }

    /// A read-only, permanent number.
    pub const fn number(name: &'static str, value: f64) -> Self {
        Self::new(name, Content::Number(value), PropertyFlags::empty())
    }

    /// A writable string.
    pub const fn text(name: &'static str, value: &'static str) -> Self {
        Self::new(name, Content::Text(value), PropertyFlags::HIDDEN)
    }

    /// `[Symbol.toStringTag]`
    pub const fn tag(value: &'static str) -> Self {
        Self::new("[Symbol.toStringTag]", Content::Text(value), PropertyFlags::CONFIGURABLE)
    }

    /// A writable property that holds a standard object.
    pub const fn standard(name: &'static str, id: Standard) -> Self {
        Self::new(name, Content::Standard(id), PropertyFlags::HIDDEN)
    }

    /// A writable property that holds what `make` returns. If that is an [`Accessor`](crate::Accessor), the
    /// [flags](Self::flags) must say so.
    pub const fn computed(name: &'static str, make: fn(&mut Vm) -> Value) -> Self {
        Self::new(name, Content::Computed(make), PropertyFlags::HIDDEN)
    }

    /// A second name for the earlier member `original`.
    pub const fn alias(name: &'static str, original: &'static str) -> Self {
        Self::new(name, Content::Alias(original), PropertyFlags::HIDDEN)
    }

    /// No property. Adding, changing or deleting `name`, or changing the object's prototype, breaks `protector`.
    pub const fn guard(name: &'static str, protector: Protector) -> Self {
        Self::new(name, Content::Guard(protector), PropertyFlags::empty())
    }

    /// The same member with other attributes.
    pub const fn flags(self, flags: PropertyFlags) -> Self {
        Self { flags, ..self }
    }

    /// The same method or getter, written in Rust, which does no more than [`Effects::QUIET`] allows.
    pub const fn quiet(mut self) -> Self {
        if let Content::Function(builtin) | Content::Accessor { getter: builtin, .. } = &mut self.content {
            builtin.effects = Effects::QUIET;
        }
        self
    }

    /// The same method or getter, with typed forms; see [`Builtin::direct`].
    pub const fn direct(mut self, forms: &'static [&'static RuntimeCall]) -> Self {
        if let Content::Function(builtin) | Content::Accessor { getter: builtin, .. } = &mut self.content {
            *builtin = builtin.direct(forms);
        }
        self
    }

    /// The same method or getter, known to optimizers as `intrinsic`.
    pub const fn intrinsic(mut self, intrinsic: Intrinsic) -> Self {
        if let Content::Function(builtin) | Content::Accessor { getter: builtin, .. } = &mut self.content {
            builtin.intrinsic = Some(intrinsic);
        }
        self
    }
}
