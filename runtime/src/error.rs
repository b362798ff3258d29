//! Throwing, catching, and making error objects with their stack.

use crate::{CellKind, FeedbackCell, Object, PropertyFlags, Standard, Value, Vm};

/// Room for the stack, the message and two more, such as `cause` or `code`.
const ERROR_INLINE_SLOTS: u8 = 4;
/// Strings that an error message quotes are cut to this many characters.
const MAX_QUOTED_LENGTH: usize = 100;

/// Says that an exception is pending in the [`Vm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Throw;

/// The result of anything that can throw.
pub type JsResult<T> = Result<T, Throw>;

/// The errors that the runtime itself can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ErrorType {
    Error,
    Aggregate,
    Eval,
    Range,
    Reference,
    Suppressed,
    Syntax,
    Type,
    Uri,
}

impl ErrorType {
    /// The prototype of such errors.
    pub const fn prototype(self) -> Standard {
        match self {
            Self::Error => Standard::ErrorPrototype,
            Self::Aggregate => Standard::AggregateErrorPrototype,
            Self::Eval => Standard::EvalErrorPrototype,
            Self::Range => Standard::RangeErrorPrototype,
            Self::Reference => Standard::ReferenceErrorPrototype,
            Self::Suppressed => Standard::SuppressedErrorPrototype,
            Self::Syntax => Standard::SyntaxErrorPrototype,
            Self::Type => Standard::TypeErrorPrototype,
            Self::Uri => Standard::UriErrorPrototype,
        }
    }
}

macro_rules! throwers {
    ($($name:ident $type:ident,)*) => {$(
        #[doc = concat!("Throws a new ", stringify!($type), "Error.")]
        #[cold]
        pub fn $name(&mut self, message: impl AsRef<str>) -> Throw {
            self.throw_error(ErrorType::$type, message.as_ref())
        }
    )*};
}

impl Vm {
    /// Makes `value` the pending exception.
    #[inline]
    pub fn throw(&mut self, value: impl Into<Value>) -> Throw {
        self.withdraw_announcement();
        self.exception = value.into();
        Throw
    }

    /// Takes the pending exception. A termination cannot be caught, and goes on.
    #[inline]
    pub fn catch(&mut self) -> JsResult<Value> {
        if self.is_terminating() {
            return Err(Throw);
        }
        Ok(std::mem::replace(&mut self.exception, Value::HOLE).or_undefined())
    }

    /// Turns an exception that `run` throws into an inner `Err` with its value.
    #[inline]
    pub fn attempt<T>(&mut self, run: impl FnOnce(&mut Self) -> JsResult<T>) -> JsResult<Result<T, Value>> {
        run(self).map(Ok).or_else(|Throw| self.catch().map(Err))
    }

    throwers! {
        type_error Type,
        range_error Range,
        reference_error Reference,
        syntax_error Syntax,
        uri_error Uri,
    }

    /// Throws a TypeError that says "`value` `complaint`", such as "3 is not a function".
    #[cold]
    pub fn value_error(&mut self, value: impl Into<Value>, complaint: &str) -> Throw {
        let message = format!("{} {complaint}", self.describe(value.into()));
        self.type_error(message)
    }

    /// Throws a new error.
    #[cold]
    pub fn throw_error(&mut self, error_type: ErrorType, message: &str) -> Throw {
        let error = self.new_error(error_type, message);
        self.throw(error)
    }

    /// An error with the current stack.
    pub fn new_error(&mut self, error_type: ErrorType, message: &str) -> Object {
        let prototype = self.standard(error_type.prototype());
        let error = self.new_blank_error(prototype, None);
        let message = self.new_string(message);
        error.insert(self, self.names.message, message, PropertyFlags::HIDDEN);
        error
    }

    /// An error with the current stack and no message. The stack starts at the caller of `below`, if that is running.
    pub fn new_blank_error(&mut self, prototype: Object, below: Option<FeedbackCell>) -> Object {
        let shape = self.root_shape(Some(prototype), CellKind::Error, ERROR_INLINE_SLOTS);
        let error = self.new_object_with_shape(shape, &[]);
        self.capture_stack(error, below);
        error
    }

    /// A short description of `value` for an error message. It runs no script.
    pub fn describe(&mut self, value: Value) -> String {
        if let Some(string) = value.as_string() {
            let quoted = string.chars(self).slice(0..string.len().min(MAX_QUOTED_LENGTH));
            format!("\"{quoted}{}\"", if string.len() > MAX_QUOTED_LENGTH { "..." } else { "" })
        } else if let Some(symbol) = value.as_symbol() {
            symbol.to_string()
        } else if let Some(bigint) = value.as_bigint() {
            let is_short = bigint.bits() <= 3 * MAX_QUOTED_LENGTH as u64;
            if is_short { format!("{}n", bigint.to_integer()) } else { format!("a BigInt of {} bits", bigint.bits()) }
        } else if let Some(function) = value.as_function() {
            format!("function {}", self.name_of(*function).unwrap_or_else(|| "(anonymous)".into()))
        } else if let Some(object) = value.as_object() {
            let constructor = object.peek(self, self.names.constructor).and_then(Value::as_object);
            format!("#<{}>", constructor.and_then(|class| self.name_of(class)).unwrap_or_else(|| "Object".into()))
        } else {
            format!("{value:?}")
        }
    }

    fn name_of(&mut self, function: Object) -> Option<String> {
        Some(function.peek(self, self.names.name)?.as_string().filter(|name| !name.is_empty())?.to_string())
    }

    /// An AggregateError of `errors`, as `Promise.any` makes it.
    pub fn new_aggregate_error(&mut self, errors: &[Value], message: &str) -> Object {
        let errors = self.new_array_from(errors);
        let error = self.new_error(ErrorType::Aggregate, message);
        error.insert(self, "errors", errors, PropertyFlags::HIDDEN);
        error
    }

    /// A SuppressedError: `error` was thrown while `suppressed` was pending.
    pub fn new_suppressed_error(&mut self, error: Value, suppressed: Value) -> Object {
        let combined = self.new_error(ErrorType::Suppressed, "An error was suppressed during disposal");
        combined.insert(self, "error", error, PropertyFlags::HIDDEN);
        combined.insert(self, "suppressed", suppressed, PropertyFlags::HIDDEN);
        combined
    }
}
