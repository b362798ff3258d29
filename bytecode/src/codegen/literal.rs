//! Numbers, strings, templates, and array and object literals.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::*;

use super::builder::At;
use super::reference::Key;
use super::{Arg, Generator, literal_text};
use crate::scope::{Name, node};
use crate::{Constant, LayoutId, Literal, MethodKind, ObjectLayout, Op, Reg, Regs, RuntimeFn, Span, Test, Text};

/// A literal's first values are gathered in registers, up to this many, and the rest are added one by one.
const MAX_GATHERED_VALUES: usize = 64;
/// Constant arrays shorter than this are built from registers, where a compiler can see the elements.
const MIN_CONSTANT_ARRAY: usize = 9;

fn number_value(expression: &Expression<'_>) -> Option<f64> {
    match expression.without_parentheses() {
        Expression::NumericLiteral(it) => Some(it.value),
        Expression::UnaryExpression(it) if it.operator == UnaryOperator::UnaryNegation => match &it.argument {
            Expression::NumericLiteral(number) => Some(-number.value),
            _ => None,
        },
        _ => None,
    }
}

fn as_int(number: f64) -> Option<i32> {
    let int = number as i32;
    (f64::from(int).to_bits() == number.to_bits()).then_some(int)
}

/// The value of a literal that is an int32.
pub(super) fn int_value(expression: &Expression<'_>) -> Option<i32> {
    number_value(expression).and_then(as_int)
}

fn constant_element(element: &ArrayExpressionElement<'_>) -> Option<Constant> {
    match element.as_expression()? {
        Expression::StringLiteral(it) => Some(Constant::String(literal_text(&it.value, it.lone_surrogates))),
        other => number_value(other).map(Constant::Number),
    }
}

/// One item of an array literal or an argument list.
#[derive(Clone, Copy)]
pub(super) enum Item<'s, 'a> {
    Value(&'s Expression<'a>),
    Spread(&'s Expression<'a>),
    Hole,
}

impl<'s, 'a> From<&'s Argument<'a>> for Item<'s, 'a> {
    fn from(argument: &'s Argument<'a>) -> Self {
        match argument {
            Argument::SpreadElement(spread) => Self::Spread(&spread.argument),
            other => Self::Value(other.to_expression()),
        }
    }
}

impl<'s, 'a> From<&'s ArrayExpressionElement<'a>> for Item<'s, 'a> {
    fn from(element: &'s ArrayExpressionElement<'a>) -> Self {
        match element {
            ArrayExpressionElement::SpreadElement(spread) => Self::Spread(&spread.argument),
            other => other.as_expression().map_or(Self::Hole, Self::Value),
        }
    }
}

impl<'a> Generator<'a> {
    pub fn load_number(&mut self, number: f64, dst: Reg) {
        match as_int(number) {
            Some(int) => self.load_int(int, dst),
            None => self.load_constant(Constant::Number(number), dst),
        }
    }

    pub fn load_text(&mut self, value: &'a str, lone_surrogates: bool, dst: Reg) {
        if lone_surrogates {
            return self.load_constant(Constant::String(literal_text(value, true)), dst);
        }
        let string = self.intern(value);
        self.load_string(string, dst);
    }

    pub fn regexp_literal(&mut self, it: &RegExpLiteral<'a>, dst: Reg) {
        let text = it.regex.pattern.text.as_str();
        let start = it.span.start + 1;
        let original = self.source.with_lone_surrogates(Span { start, end: start + text.len() as u32 });
        let pattern = original.unwrap_or_else(|| text.into());
        let flags = it.regex.flags.to_inline_string().as_str().into();
        let constant = self.b.constant(Constant::RegExp { pattern, flags });
        self.b.at = at!(it);
        self.runtime(RuntimeFn::CreateRegExp, &[Reg::CALLEE.into(), constant.into()], dst);
    }

    pub fn template_literal(&mut self, it: &TemplateLiteral<'a>, dst: Reg) {
        self.build_into(dst, |g, dst| {
            let part = g.b.temp();
            let mut is_started = false;
            let mut add = |g: &mut Self, load: &mut dyn FnMut(&mut Self, Reg)| {
                if !std::mem::replace(&mut is_started, true) {
                    return load(g, dst);
                }
                load(g, part);
                let slot = g.site(at!(it), SiteKind::Binary);
                g.b.emit(Op::Add { dst, left: dst, right: part, slot });
            };
            for (index, quasi) in it.quasis.iter().enumerate() {
                let text = quasi.value.cooked.map_or("", |cooked| cooked.as_str());
                if !text.is_empty() || it.expressions.is_empty() {
                    add(g, &mut |g, dst| g.load_text(text, quasi.lone_surrogates, dst));
                }
                if let Some(expression) = it.expressions.get(index) {
                    add(g, &mut |g, dst| {
                        let src = g.operand_using(expression, dst);
                        let slot = g.site(at!(expression), SiteKind::Test);
                        g.b.emit(Op::ToString { dst, src, slot });
                    });
                }
            }
        });
    }

    pub fn template_object(&mut self, it: &TemplateLiteral<'a>, dst: Reg) {
        let cooked =
            it.quasis.iter().map(|q| q.value.cooked.map(|text| literal_text(&text, q.lone_surrogates))).collect();
        let raw = it.quasis.iter().map(|quasi| self.raw_text(quasi)).collect();
        let constant = self.b.constant(Constant::Template { cooked, raw });
        self.runtime(RuntimeFn::TemplateObject, &[Reg::CALLEE.into(), constant.into()], dst);
    }

    /// 12.9.6.2: as written, except that each line ends with a line feed.
    fn raw_text(&self, quasi: &TemplateElement<'a>) -> Text {
        let raw = quasi.value.raw.as_str();
        // oxc leaves the line ends as they are if the text has an invalid escape.
        let original = match self.source.with_lone_surrogates(quasi.span.into()) {
            Some(original) => original,
            None if raw.contains('\r') => raw.into(),
            None => return raw.into(),
        };
        let [cr, lf] = [b'\r', b'\n'].map(u16::from);
        let mut units: Vec<u16> = original.units().collect();
        let mut previous = 0;
        units.retain_mut(|unit| {
            let ends_pair = (std::mem::replace(&mut previous, *unit), *unit) == (cr, lf);
            *unit = if *unit == cr { lf } else { *unit };
            !ends_pair
        });
        Text::from_units(&units)
    }

    pub fn array_literal(&mut self, it: &ArrayExpression<'a>, dst: Reg) {
        if it.elements.len() >= MIN_CONSTANT_ARRAY
            && let Some(elements) = it.elements.iter().map(constant_element).collect()
        {
            let constant = self.b.constant(Constant::Array(elements));
            self.b.at = at!(it);
            return self.b.emit(Op::CreateConstantArray { dst, constant });
        }
        let items: Vec<Item<'_, 'a>> = it.elements.iter().map(Item::from).collect();
        self.array_of(&items, dst, at!(it));
    }

    pub fn array_of(&mut self, items: &[Item<'_, 'a>], dst: Reg, at: At) {
        let gathered =
            items.iter().take(MAX_GATHERED_VALUES).take_while(|item| !matches!(item, Item::Spread(_))).count();
        let array = if gathered == items.len() { dst } else { self.b.scratch(dst) };
        self.with_temps(|g| {
            let values = g.b.temps(gathered);
            for (&item, reg) in items.iter().zip(values.iter()) {
                g.item(item, reg);
            }
            g.b.at = at;
            g.b.emit(Op::CreateArray { dst: array, values });
        });
        for &item in &items[gathered..] {
            self.with_temps(|g| {
                let src = g.b.temp();
                g.item(item, src);
                match item {
                    Item::Spread(iterable) => g.append_spread(array, src, at!(iterable)),
                    _ => g.b.emit(Op::AppendElement { array, src }),
                }
            });
        }
        self.b.mov(dst, array);
    }

    pub fn item(&mut self, item: Item<'_, 'a>, dst: Reg) {
        match item {
            Item::Value(value) | Item::Spread(value) => self.expression(value, dst),
            Item::Hole => self.load_literal(Literal::Hole, dst),
        }
    }

    /// What the runtime declines goes to a loop in JavaScript, into which a generator can be inlined.
    pub fn append_spread(&mut self, array: Reg, iterable: Reg, at: At) {
        self.with_temps(|g| {
            let args = g.b.temps(2);
            let dst = g.b.temp();
            g.b.at = at;
            g.b.mov(args.first, array);
            g.b.mov(args.at(1), iterable);
            g.b.emit(Op::Runtime { function: RuntimeFn::AppendSpread, dst, args });
            g.only_if(Test::Truthy, true, dst, |g| {
                g.load_constant(Constant::Helper("appendAll".into()), dst);
                let slot = g.site(at, SiteKind::Call);
                g.b.emit(Op::Call { dst, callee: dst, args, slot });
            });
        });
    }

    fn layout(&mut self, keys: &[Name], capacity: usize) -> LayoutId {
        let keys = keys.iter().map(|&key| self.name_id(key)).collect();
        self.b.layouts.push(ObjectLayout { keys, capacity: capacity as u32 });
        LayoutId(self.b.layouts.len() as u32 - 1)
    }

    pub fn create_object(&mut self, keys: &[Name], values: Regs, capacity: usize, dst: Reg) {
        let layout = self.layout(keys, capacity);
        self.b.emit(Op::CreateObject { dst, values, layout });
    }

    /// A copy of `src` that `omits` `keys`, or has room for them. They are distinct.
    pub fn copy_object(&mut self, src: Reg, keys: &[Name], omits: bool, dst: Reg, at: At) {
        let layout = self.layout(keys, 0);
        let slot = self.site(at, SiteKind::Load);
        self.b.emit(Op::CopyObject { omits, dst, src, layout, slot });
    }

    /// Starts a literal with a copy of its first part, `spread`.
    fn leading_spread(&mut self, spread: &SpreadElement<'a>, others: &[ObjectPropertyKind<'a>], dst: Reg) {
        let mut later_keys = Vec::new();
        for property in others.iter().take(MAX_GATHERED_VALUES).filter_map(ObjectPropertyKind::as_property) {
            if let Some(key) = self.static_key(&property.key)
                && !later_keys.contains(&key)
            {
                later_keys.push(key);
            }
        }
        let source = self.operand(&spread.argument);
        self.copy_object(source, &later_keys, false, dst, at!(spread));
    }

    pub fn object_literal(&mut self, it: &ObjectExpression<'a>, dst: Reg) {
        let mut keys = Vec::new();
        let gathered = it.properties.iter().take(MAX_GATHERED_VALUES).map_while(ObjectPropertyKind::as_property);
        for property in gathered.clone() {
            let is_data = property.kind == PropertyKind::Init && !self.sets_prototype(property);
            match self.static_key(&property.key) {
                Some(key) if is_data && !keys.contains(&key) => keys.push(key),
                _ => break,
            }
        }
        let object = if keys.len() == it.properties.len() { dst } else { self.b.scratch(dst) };
        self.in_scope(node!(it), |g| {
            let mut done = keys.len();
            g.with_temps(|g| {
                if let [ObjectPropertyKind::SpreadProperty(spread), others @ ..] = &it.properties[..] {
                    done = 1;
                    return g.leading_spread(spread, others, object);
                }
                let values = g.b.temps(keys.len());
                for ((property, &key), reg) in gathered.zip(&keys).zip(values.iter()) {
                    g.property_value(property, Key::Name(key), reg);
                }
                g.b.at = at!(it);
                g.create_object(&keys, values, it.properties.len(), object);
            });
            if let Some(scope) = g.scopes.opened_by(node!(it)) {
                let home = g.scopes.home_name(scope, false);
                g.initialize_name(home, object);
            }
            for property in it.properties[done..].iter() {
                g.with_temps(|g| g.add_property(object, property));
            }
        });
        self.b.mov(dst, object);
    }

    fn sets_prototype(&mut self, property: &ObjectProperty<'a>) -> bool {
        let is_plain =
            property.kind == PropertyKind::Init && !(property.computed || property.shorthand || property.method);
        is_plain && self.static_key(&property.key) == Some(Name::PROTO)
    }

    fn property_value(&mut self, property: &ObjectProperty<'a>, key: Key, dst: Reg) {
        match &property.value {
            Expression::FunctionExpression(function) if property.method || property.kind != PropertyKind::Init => {
                self.method(function, key, method_kind(property.kind), &Text::default(), property.span, dst);
            }
            value => self.named_expression(value, |g| g.naming(key), dst),
        }
    }

    fn add_property(&mut self, object: Reg, property: &ObjectPropertyKind<'a>) {
        match property {
            ObjectPropertyKind::SpreadProperty(spread) => {
                let src = self.operand(&spread.argument);
                let slot = self.site(at!(spread), SiteKind::Load);
                self.b.emit(Op::CopyProperties { assigns: false, object, src, slot });
            }
            ObjectPropertyKind::ObjectProperty(it) if self.sets_prototype(it) => {
                let prototype = self.operand(&it.value);
                self.runtime_effect(RuntimeFn::SetLiteralPrototype, &[object.into(), prototype.into()]);
            }
            ObjectPropertyKind::ObjectProperty(it) => {
                let key = self.property_key(&it.key);
                let value = self.b.temp();
                self.property_value(it, key, value);
                match method_kind(it.kind) {
                    MethodKind::Method => self.define_property(object, key, value, at!(it)),
                    accessor => self.define_method(object, key, value, accessor, true),
                }
            }
        }
    }

    pub fn define_method(&mut self, object: Reg, key: Key, function: Reg, kind: MethodKind, enumerable: bool) {
        let arguments = [object.into(), key.into(), function.into(), Arg::Int(kind as i32), Arg::Bool(enumerable)];
        self.runtime_effect(RuntimeFn::DefineMethod, &arguments);
    }
}

fn method_kind(kind: PropertyKind) -> MethodKind {
    match kind {
        PropertyKind::Init => MethodKind::Method,
        PropertyKind::Get => MethodKind::Getter,
        PropertyKind::Set => MethodKind::Setter,
    }
}
