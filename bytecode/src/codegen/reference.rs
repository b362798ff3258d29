//! References: variables and properties whose base is evaluated once, and which are then read or written.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{Expression, MemberExpression, PropertyKey, SimpleAssignmentTarget};
use oxc_span::GetSpan;

use super::builder::At;
use super::{Arg, Generator};
use crate::scope::{BindingKind, Name, PrivateKind};
use crate::{ErrorKind, Op, Reg, RuntimeFn, Test};

/// An evaluated property key.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// Not an array index.
    Name(Name),
    Value(Reg),
}

impl From<Key> for Arg {
    fn from(key: Key) -> Self {
        match key {
            Key::Name(name) => Self::Name(name),
            Key::Value(reg) => Self::Reg(reg),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    /// `object` is what [`Generator::find_object`] gave.
    Variable {
        name: Name,
        object: Option<Reg>,
    },
    Property {
        object: Reg,
        key: Key,
    },
    Private {
        object: Reg,
        name: Name,
    },
    Super {
        object: Reg,
        key: Key,
        this: Reg,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub base: Base,
    pub at: At,
}

impl Reference {
    /// The `this` of a call through the reference.
    pub fn receiver(self) -> Option<Reg> {
        match self.base {
            Base::Variable { .. } => None,
            Base::Property { object, .. } | Base::Private { object, .. } => Some(object),
            Base::Super { this, .. } => Some(this),
        }
    }
}

impl<'a> Generator<'a> {
    pub fn target_reference(&mut self, target: &SimpleAssignmentTarget<'a>) -> Reference {
        if let Some(member) = target.as_member_expression() {
            return self.member_reference(member, None);
        }
        let name = self.intern(target.get_identifier_name().unwrap_or_default());
        self.variable_reference(name, at!(target))
    }

    pub fn variable_reference(&mut self, name: Name, at: At) -> Reference {
        Reference { base: Base::Variable { name, object: self.find_object(name, None, at) }, at }
    }

    /// Evaluates a member's object and key. The object may be put in `spare`.
    pub fn member_reference(&mut self, member: &MemberExpression<'a>, spare: Option<Reg>) -> Reference {
        let at = at!(member);
        let is_super = member.object().is_super();
        let object = match spare {
            _ if is_super => self.this_operand(at),
            Some(spare) => self.operand_using(member.object(), spare),
            None => self.operand(member.object()),
        };
        if member.optional() {
            self.leave_chain_if_nullish(object);
        }
        let (key, focus) = match member {
            MemberExpression::StaticMemberExpression(it) => {
                (Key::Name(self.intern(it.property.name)), it.property.span)
            }
            MemberExpression::ComputedMemberExpression(it) => (self.computed_key(&it.expression), it.expression.span()),
            MemberExpression::PrivateFieldExpression(it) => {
                let name = self.scopes.names.private(&it.field.name);
                return Reference { base: Base::Private { object, name }, at: at.focused(it.field.span.start) };
            }
        };
        let at = at.focused(focus.start);
        if !is_super {
            return Reference { base: Base::Property { object, key }, at };
        }
        let home = self.scopes[self.scopes[self.scope].function].receiver.home;
        let home = self.internal(home.unwrap_or(Name::UNDEFINED));
        let parent = self.b.temp();
        self.b.emit(Op::GetPrototype { dst: parent, object: home });
        Reference { base: Base::Super { object: parent, key, this: object }, at }
    }

    pub fn leave_chain_if_nullish(&mut self, value: Reg) {
        if let Some(exit) = self.f.chain_exit {
            self.jump_if(Test::Nullish, true, value, exit);
        }
    }

    fn computed_key(&mut self, key: &Expression<'a>) -> Key {
        self.string_as_name(key).map_or_else(|| Key::Value(self.operand(key)), Key::Name)
    }

    /// A string literal that cannot be an array index.
    fn string_as_name(&mut self, key: &Expression<'a>) -> Option<Name> {
        let Expression::StringLiteral(string) = key else { return None };
        let is_digits = !string.value.is_empty() && string.value.bytes().all(|byte| byte.is_ascii_digit());
        if string.lone_surrogates || is_digits {
            return None;
        }
        Some(self.intern(string.value.as_str()))
    }

    /// The key of a literal's, class's or pattern's property, if it is a name.
    pub fn static_key(&mut self, key: &PropertyKey<'a>) -> Option<Name> {
        match key {
            PropertyKey::StaticIdentifier(it) => Some(self.intern(it.name)),
            _ => self.string_as_name(key.as_expression()?),
        }
    }

    /// Evaluates such a key, so that converting it later has no effects.
    pub fn property_key(&mut self, key: &PropertyKey<'a>) -> Key {
        if let Some(name) = self.static_key(key) {
            return Key::Name(name);
        }
        let dst = self.b.temp();
        if let Some(expression) = key.as_expression() {
            self.expression(expression, dst);
            if !expression.is_literal() || matches!(expression, Expression::RegExpLiteral(_)) {
                self.b.at = at!(expression);
                self.b.emit(Op::ToKey { dst, src: dst, base: dst });
            }
        }
        Key::Value(dst)
    }

    /// Converts the key of a reference that is read and then written, so that the conversion runs once.
    pub fn settle_key(&mut self, reference: &mut Reference) {
        if let Base::Property { object, key: Key::Value(key) } | Base::Super { object, key: Key::Value(key), .. } =
            &mut reference.base
        {
            let dst = self.b.scratch(*key);
            self.b.at = reference.at;
            self.b.emit(Op::ToKey { dst, src: *key, base: *object });
            *key = dst;
        }
    }

    pub fn load_property(&mut self, object: Reg, key: Key, dst: Reg, at: At) {
        match key {
            Key::Name(name) => self.load_named(object, name, dst, at),
            Key::Value(key) => self.load_keyed(object, key, dst, at),
        }
    }

    pub fn define_property(&mut self, object: Reg, key: Key, src: Reg, at: At) {
        let op = match key {
            Key::Name(name) => {
                Op::DefineNamed { object, src, name: self.name_id(name), slot: self.site(at, SiteKind::Store) }
            }
            Key::Value(key) => Op::DefineKeyed { object, key, src, slot: self.site(at, SiteKind::KeyedStore) },
        };
        self.b.emit(op);
    }

    pub fn load_reference(&mut self, reference: Reference, dst: Reg) {
        let at = reference.at;
        self.b.at = at;
        match reference.base {
            Base::Variable { name, object } => self.load_variable(name, object, false, dst, at),
            Base::Property { object, key } => self.load_property(object, key, dst, at),
            Base::Private { object, name } => self.with_temps(|g| g.load_private(object, name, dst, at)),
            Base::Super { object, key: Key::Name(name), this } => {
                let name = self.name_id(name);
                let slot = self.site(at, SiteKind::Load);
                self.b.emit(Op::LoadSuper { dst, object, receiver: this, name, slot });
            }
            Base::Super { object, key, this } => {
                self.runtime(RuntimeFn::LoadSuperKeyed, &[object.into(), key.into(), this.into()], dst);
            }
        }
    }

    pub fn store_reference(&mut self, reference: Reference, src: Reg) {
        let at = reference.at;
        let strict = self.f.strict;
        self.b.at = at;
        match reference.base {
            Base::Variable { name, object } => self.store_variable(name, object, src, at),
            Base::Property { object, key: Key::Name(name) } => {
                let name = self.name_id(name);
                let slot = self.site(at, SiteKind::Store);
                self.b.emit(Op::StoreNamed { strict, object, src, name, slot });
            }
            Base::Property { object, key: Key::Value(key) } => {
                let slot = self.site(at, SiteKind::KeyedStore);
                self.b.emit(Op::StoreKeyed { strict, object, key, src, slot });
            }
            Base::Private { object, name } => self.with_temps(|g| g.store_private(object, name, src, at)),
            Base::Super { object, key, this } => {
                let arguments = [object.into(), key.into(), this.into(), src.into(), Arg::Bool(strict)];
                self.runtime_effect(RuntimeFn::StoreSuper, &arguments);
            }
        }
    }

    /// What a private name is, and a register with the symbol that objects with that member have.
    pub fn private_key(&mut self, name: Name) -> (PrivateKind, Reg) {
        let Some(binding) = self.scopes.lookup(name) else { return (PrivateKind::Field, self.undefined()) };
        match self.scopes[binding].kind {
            BindingKind::Private(
                kind @ (PrivateKind::Method { is_static } | PrivateKind::Accessor { is_static, .. }),
            ) => {
                let brand = self.scopes.brand_name(self.scopes[binding].scope, is_static);
                (kind, self.internal(brand))
            }
            _ => (PrivateKind::Field, self.binding_operand(binding)),
        }
    }

    fn load_private_key(&mut self, object: Reg, key: Reg, dst: Reg, at: At) {
        let slot = self.site(at, SiteKind::KeyedLoad);
        self.b.emit(Op::LoadPrivate { dst, object, key, slot });
    }

    fn load_private(&mut self, object: Reg, name: Name, dst: Reg, at: At) {
        let (kind, key) = self.private_key(name);
        if kind == PrivateKind::Field {
            return self.load_private_key(object, key, dst, at);
        }
        self.load_private_key(object, key, key, at);
        let function = self.internal(name);
        match kind {
            PrivateKind::Accessor { getter: true, .. } => {
                self.call_method(function, object, crate::Regs::NONE, dst, at)
            }
            PrivateKind::Accessor { .. } => self.private_error(name, "was defined without a getter", at),
            _ => self.b.mov(dst, function),
        }
    }

    fn store_private(&mut self, object: Reg, name: Name, src: Reg, at: At) {
        let (kind, key) = self.private_key(name);
        if kind == PrivateKind::Field {
            let slot = self.site(at, SiteKind::KeyedStore);
            return self.b.emit(Op::StorePrivate { object, key, src, slot });
        }
        self.load_private_key(object, key, key, at);
        match kind {
            PrivateKind::Accessor { setter: true, .. } => {
                let setter = self.scopes.names.setter_of(name);
                let setter = self.internal(setter);
                self.call_method(setter, object, src.into(), setter, at);
            }
            PrivateKind::Accessor { .. } => self.private_error(name, "was defined without a setter", at),
            _ => self.private_error(name, "is a method, and cannot be assigned", at),
        }
    }

    fn private_error(&mut self, name: Name, fault: &str, at: At) {
        self.throw_error(ErrorKind::Type, &format!("'{}' {fault}", self.scopes.names.spelling(name)), at);
    }
}
