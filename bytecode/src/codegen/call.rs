//! Calls, `new`, `super()`, tagged templates and direct `eval`.

use std::sync::Arc;

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{Argument, CallExpression, Expression, NewExpression, TaggedTemplateExpression};

use super::Generator;
use super::builder::At;
use super::literal::Item;
use crate::scope::Name;
use crate::{Constant, ErrorKind, Literal, Op, Reg, Regs, RuntimeFn, Test};

/// An evaluated callee.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub function: Reg,
    pub this: Option<Reg>,
    pub at: At,
}

/// Evaluated arguments. If `spread`, the last is an array of the remaining ones.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    pub regs: Regs,
    pub spread: bool,
}

impl<'a> Generator<'a> {
    pub fn call(&mut self, it: &CallExpression<'a>, dst: Reg) {
        let is_awaited = self.f.awaited_call.take() == Some(it.span);
        if it.callee.is_super() {
            return self.super_call(it, dst);
        }
        if self.self_hosted && self.intrinsic(it, dst).is_some() {
            return;
        }
        let callee = self.callee(&it.callee, at!(it), dst);
        if it.optional {
            self.leave_chain_if_nullish(callee.function);
        } else if it.callee.is_specific_id("eval") {
            return self.possibly_direct_eval(it, callee, dst);
        }
        let arguments = self.arguments(&it.arguments, at!(it));
        if is_awaited {
            self.announce_call(callee.function);
        }
        let name = it.callee.as_member_expression().and_then(|member| member.static_property_name());
        if let (Some("call" | "apply"), Some(src)) = (name, callee.this) {
            let slot = self.site(callee.at, SiteKind::Construct);
            self.b.emit(Op::NoteCallee { src, slot });
        }
        self.emit_call(callee, arguments, dst);
    }

    pub fn emit_call(&mut self, callee: Callee, arguments: Arguments, dst: Reg) {
        let slot = self.site(callee.at, SiteKind::Call);
        let Callee { function: callee, this, .. } = callee;
        let args = arguments.regs;
        let op = match this {
            _ if arguments.spread => {
                Op::CallSpread { dst, callee, this: this.unwrap_or_else(|| self.undefined()), args, slot }
            }
            Some(this) => Op::CallMethod { dst, callee, this, args, slot },
            None => Op::Call { dst, callee, args, slot },
        };
        self.b.emit(op);
    }

    fn callee(&mut self, expression: &Expression<'a>, call: At, dst: Reg) -> Callee {
        let expression = expression.without_parentheses();
        let at = At { node: call.node, ..at!(expression) };
        match expression {
            _ if let Some(member) = expression.as_member_expression() => {
                let reference = self.member_reference(member, Some(dst));
                let function = self.b.temp();
                self.load_reference(reference, function);
                Callee { function, this: reference.receiver(), at: at.focused(reference.at.focus) }
            }
            Expression::ChainExpression(chain) if let Some(member) = chain.expression.member_expression() => {
                let function = self.b.temp();
                let this = self.undefined();
                self.in_chain(Literal::Undefined, function, |g| {
                    let reference = g.member_reference(member, None);
                    g.b.mov(this, reference.receiver().unwrap_or(this));
                    g.load_reference(reference, function);
                });
                Callee { function, this: Some(this), at }
            }
            Expression::Identifier(it)
                if let name = self.intern(it.name)
                    && self.scopes.objects_before(self.scopes.lookup(name)).count() > 0 =>
            {
                let function = self.b.temp();
                let this = self.b.temp();
                let object = self.find_object(name, Some(this), at!(it));
                self.load_variable(name, object, false, function, at!(it));
                Callee { function, this: Some(this), at }
            }
            _ => Callee { function: self.operand_using(expression, dst), this: None, at },
        }
    }

    pub fn arguments(&mut self, arguments: &[Argument<'a>], at: At) -> Arguments {
        if let [only] = arguments
            && let Some(value) = only.as_expression()
        {
            return Arguments { regs: self.operand(value).into(), spread: false };
        }
        let leading = arguments.iter().take_while(|argument| !argument.is_spread()).count();
        let spread = leading < arguments.len();
        let regs = self.b.temps(leading + usize::from(spread));
        for (argument, reg) in arguments[..leading].iter().zip(regs.iter()) {
            self.item(argument.into(), reg);
        }
        let rest: Vec<Item<'_, 'a>> = arguments[leading..].iter().map(Item::from).collect();
        let last = regs.iter().next_back().unwrap_or(regs.first);
        match rest[..] {
            [] => {}
            [Item::Spread(iterable)] => self.with_temps(|g| g.spread_to_array(iterable, last)),
            _ => self.array_of(&rest, last, at),
        }
        Arguments { regs, spread }
    }

    /// An ordinary array serves as it is, since the call reads it before any other code runs.
    fn spread_to_array(&mut self, iterable: &Expression<'a>, dst: Reg) {
        self.expression(iterable, dst);
        let is_fast = self.is_fast_array(dst, at!(iterable));
        self.only_if(Test::Truthy, false, is_fast, |g| {
            let array = g.b.temp();
            g.b.emit(Op::CreateArray { dst: array, values: Regs::NONE });
            g.append_spread(array, dst, at!(iterable));
            g.b.mov(dst, array);
        });
    }

    fn possibly_direct_eval(&mut self, it: &CallExpression<'a>, callee: Callee, dst: Reg) {
        let items: Vec<Item<'_, 'a>> = it.arguments.iter().map(Item::from).collect();
        let array = self.b.temp();
        let is_eval = self.b.temp();
        self.array_of(&items, array, at!(it));
        let scope = self.scopes.save(self.scope, self.f.strict, &mut self.eval_scopes);
        let scope = self.b.constant(Constant::EvalScope(Arc::new(scope)));
        self.b.at = callee.at;
        self.runtime(RuntimeFn::IsEval, &[callee.function.into()], is_eval);
        let arguments = [Reg::CALLEE.into(), scope.into(), self.context().into(), array.into()];
        self.either(
            Test::Truthy,
            is_eval,
            |g| g.runtime(RuntimeFn::DirectEval, &arguments, dst),
            |g| g.emit_call(callee, Arguments { regs: array.into(), spread: true }, dst),
        );
    }

    pub fn tagged_template(&mut self, it: &TaggedTemplateExpression<'a>, dst: Reg) {
        let callee = self.callee(&it.tag, at!(it), dst);
        let regs = self.b.temps(1 + it.quasi.expressions.len());
        self.template_object(&it.quasi, regs.first);
        for (value, reg) in it.quasi.expressions.iter().zip(regs.iter().skip(1)) {
            self.expression(value, reg);
        }
        self.emit_call(callee, Arguments { regs, spread: false }, dst);
    }

    pub fn new_expression(&mut self, it: &NewExpression<'a>, dst: Reg) {
        let callee = self.operand_using(&it.callee, dst);
        let arguments = self.arguments(&it.arguments, at!(it));
        self.emit_construct(callee, callee, arguments, dst, At { span: at!(it.callee).span, ..at!(it) });
    }

    pub fn emit_construct(&mut self, callee: Reg, new_target: Reg, arguments: Arguments, dst: Reg, at: At) {
        let args = arguments.regs;
        let slot = self.site(at, SiteKind::Construct);
        self.b.emit(if arguments.spread {
            Op::ConstructSpread { dst, callee, new_target, args, slot }
        } else {
            Op::Construct { dst, callee, new_target, args, slot }
        });
    }

    fn super_call(&mut self, it: &CallExpression<'a>, dst: Reg) {
        let at = At { span: at!(it.callee).span, ..at!(it) };
        let new_target = self.internal(Name::NEW_TARGET);
        let function = self.internal(Name::ACTIVE_FUNCTION);
        let result = self.b.temp();
        self.b.emit(Op::GetPrototype { dst: result, object: function });
        let arguments = self.arguments(&it.arguments, at);
        self.emit_construct(result, new_target, arguments, result, at);
        let old = self.internal(Name::THIS);
        self.only_if(Test::Hole, false, old, |g| {
            g.throw_error(ErrorKind::Reference, "Super constructor may only be called once", at);
        });
        self.initialize_name(Name::THIS, result);
        self.initialize_fields(self.scopes[self.scopes[self.scope].function].receiver.fields, result, at);
        self.b.mov(dst, result);
    }

    /// Calls the class's field initializer, if it has one.
    pub fn initialize_fields(&mut self, fields: Option<Name>, this: Reg, at: At) {
        if let Some(fields) = fields {
            self.with_temps(|g| {
                let initializer = g.internal(fields);
                g.call_method(initializer, this, Regs::NONE, initializer, at);
            });
        }
    }
}
