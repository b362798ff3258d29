//! Remembers where exceptions came from, for the host's report.

use std::sync::Arc;

use fanjet_bytecode::{Source, Span, SyntaxError};

use crate::{ErrorType, FeedbackCell, Gc, PropertyFlags, StackFrame, Throw, Trace, Value, Vm};

#[derive(Trace)]
struct Location(#[trace(skip)] Arc<Source>, #[trace(skip)] Span);

impl Vm {
    /// Throws `value`, as the `throw` statement at `pc` of `cell`'s function does.
    #[inline]
    pub fn throw_at(&mut self, value: Value, cell: FeedbackCell, pc: u32) -> Throw {
        self.interpreter.last_throw = Some((value, cell));
        self.interpreter.last_throw_pc = pc;
        self.throw(value)
    }

    /// The `throw` statement that threw `value`, if it is the latest to have run.
    pub fn throw_site(&self, value: Value) -> Option<StackFrame> {
        let (_, cell) = self.interpreter.last_throw.filter(|&(thrown, cell)| thrown == value && cell.is_user_code())?;
        self.stack_frame(cell, self.interpreter.last_throw_pc)
    }

    /// Throws a SyntaxError object that knows its place.
    pub fn throw_syntax_error(&mut self, error: &SyntaxError) -> Throw {
        let object = self.new_error(ErrorType::Syntax, &error.message).into();
        self.locate_error(object, &error.source_text, error.span);
        self.throw(object)
    }

    /// Gives an error a place in a source that is not running, unless it has one.
    pub(crate) fn locate_error(&mut self, error: Value, source: &Arc<Source>, span: Span) {
        if let Some(object) = error.as_object()
            && self.error_location(error).is_none()
        {
            let location = self.new_gc(Location(Arc::clone(source), span));
            object.insert(self, self.symbols.error_location, location, PropertyFlags::HIDDEN);
        }
    }

    /// The place of an error in compiling, loading or linking.
    pub fn error_location(&mut self, error: Value) -> Option<(Arc<Source>, Span)> {
        let property = error.as_object()?.named_property(self, self.symbols.error_location)?;
        let Location(source, span) = Gc::from_value(property.value)?.data(self);
        Some((Arc::clone(source), *span))
    }
}
