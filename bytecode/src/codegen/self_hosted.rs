//! The `$name(...)` calls of self-hosted built-ins that are instructions.

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{Argument, CallExpression, Expression};

use super::Generator;
use super::call::Callee;
use super::iteration::Iterator;
use super::reference::Key;
use crate::{ErrorKind, Literal, Op, Reg, Test, UnaryOp};

impl<'a> Generator<'a> {
    /// The record that `$direct(iterator, next)` stands for, as the subject of a for-of. The loop must not assign to
    /// either.
    pub fn direct_iterator(&mut self, subject: &Expression<'a>) -> Option<Iterator> {
        let Expression::CallExpression(it) = subject else { return None };
        if !self.self_hosted || it.callee.get_identifier_reference()?.name != "$direct" {
            return None;
        }
        let [object, next] = &it.arguments[..] else { return None };
        let object = self.operand(object.as_expression()?);
        let next = self.operand(next.as_expression()?);
        Some(Iterator::direct(object, next, at!(subject)))
    }

    /// Generates the call if it is one of them.
    pub fn intrinsic(&mut self, it: &CallExpression<'a>, dst: Reg) -> Option<()> {
        let name = it.callee.get_identifier_reference()?.name.as_str().strip_prefix('$')?;
        let at = at!(it);
        let mut operand = |index: usize| Some(self.operand(it.arguments.get(index)?.as_expression()?));
        let op = match name {
            "call" => {
                let callee = Callee { function: operand(0)?, this: Some(operand(1)?), at };
                let arguments = self.arguments(&it.arguments[2..], at);
                self.emit_call(callee, arguments, dst);
                return Some(());
            }
            "toNumber" => {
                let src = operand(0)?;
                self.unary(UnaryOp::ToNumber, src, dst, at);
                return Some(());
            }
            "typeError" | "rangeError" => {
                let Argument::StringLiteral(message) = it.arguments.first()? else { return None };
                let kind = if name == "typeError" { ErrorKind::Type } else { ErrorKind::Range };
                self.throw_error(kind, &message.value, at);
                return Some(());
            }
            "define" => {
                let object = operand(0)?;
                let key = operand(1)?;
                let value = operand(2)?;
                self.define_property(object, Key::Value(key), value, at);
                Op::LoadLiteral { literal: Literal::Undefined, dst }
            }
            "storePrivate" => {
                let object = operand(0)?;
                let key = operand(1)?;
                let src = operand(2)?;
                let slot = self.site(at, SiteKind::KeyedStore);
                self.b.emit(Op::StorePrivate { object, key, src, slot });
                Op::LoadLiteral { literal: Literal::Undefined, dst }
            }
            "loadPrivate" => {
                Op::LoadPrivate { dst, object: operand(0)?, key: operand(1)?, slot: self.site(at, SiteKind::KeyedLoad) }
            }
            "assign" => {
                let object = operand(0)?;
                let src = operand(1)?;
                let slot = self.site(at, SiteKind::Load);
                self.b.emit(Op::CopyProperties { assigns: true, object, src, slot });
                Op::LoadLiteral { literal: Literal::Undefined, dst }
            }
            "ownKeys" | "ownValues" | "ownEntries" => {
                let src = operand(0)?;
                let slot = self.site(at, SiteKind::Load);
                Op::ListProperties { keys: name != "ownValues", values: name != "ownKeys", dst, src, slot }
            }
            "generatorBody" => Op::GeneratorBody { dst, src: operand(0)? },
            "toObject" => Op::ToObject { dst, src: operand(0)? },
            "toString" => Op::ToString { dst, src: operand(0)?, slot: self.site(at, SiteKind::Test) },
            "isObject" => Op::Test { test: Test::Object, when: true, dst, src: operand(0)? },
            "isCallable" => Op::Test { test: Test::Callable, when: true, dst, src: operand(0)? },
            "isFastArray" => Op::IsFastArray { dst, src: operand(0)?, slot: self.site(at, SiteKind::Test) },
            _ => return None,
        };
        self.b.emit(op);
        Some(())
    }
}
