//! What a host learns when a script fails.

use std::fmt;
use std::sync::Arc;

use fanjet_bytecode::{LineColumn, Source, Span, SyntaxError};
use fanjet_runtime::{ErrorType, PropertyFlags, PropertyKey};
use fanjet_runtime::{Fault, JsResult, LoadError, StackFrame, Termination, Throw, Value as Raw, Vm};

use crate::Value;
use crate::console::properties_of_uncaught;
use crate::state::State;

/// The result of anything that a script can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many characters of a source line an excerpt shows on each side of the place. Minified lines have thousands.
const EXCERPT_REACH: usize = 80;

/// The most of a name or message that is kept for a host that has not asked for it.
const MAX_KEPT_TEXT: usize = 4096;

/// Why a script did not run to its end.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
// With a tag of one byte, every `Result` is copied in unaligned pieces, and the processor stalls on reading each.
#[repr(u64)]
pub enum Error {
    /// It threw, or did not compile.
    #[error("{0}")]
    Exception(Box<Report>),
    /// It was ended from outside, or passed a limit.
    #[error("{}", match .0 {
        Termination::Interrupted => "The script was interrupted",
        Termination::TimeLimit => "The script passed its time limit",
        Termination::HeapLimit => "The script passed its heap limit",
    })]
    Terminated(Termination),
    /// A host function panicked, with this message. No script can catch that.
    #[error("A host function panicked: {0}")]
    Panic(String),
    /// The promise that the call awaits is pending, and nothing is left that could settle it.
    #[error("The script is waiting for a promise that nothing can settle")]
    Stalled,
    /// The script is waiting for a timer or an async host function, which only a call that waits can run, such as
    /// [`Engine::call_async`](crate::Engine::call_async).
    #[error("The script has not finished, because it awaits the host: use `call_async`, or `resolve` its `Value`")]
    Unfinished,
    /// The engine is broken, and every later call gives this error. No script can catch it.
    #[error("{0}")]
    Fault(Fault),
}

/// An uncaught exception. It prints as its summary, an excerpt of its source, its stack and its properties.
///
/// Inside a host function, the name and message come from data properties alone, since a script may yet catch the
/// exception. [`Scope::report`](crate::Scope::report) also runs getters.
#[derive(Clone, Debug)]
pub struct Report {
    /// The error's name, such as `TypeError`; `Uncaught` for a value that has none.
    pub name: String,
    /// The error's message, or a description of the value.
    pub message: String,
    /// Where it arose.
    pub location: Option<Location>,
    /// The functions that were running when the error was made, innermost first.
    pub stack: Vec<StackFrame>,
    /// Its `cause` and its other properties, each as `name: value` in the manner of `console.log`.
    pub properties: Vec<String>,
    /// What the script threw. A host function that passes the error on throws this again.
    pub value: Option<Value>,
}

/// A place in a source.
#[derive(Clone, Debug)]
pub struct Location {
    /// The source.
    pub source: Arc<Source>,
    /// The text to underline. Its start is the place.
    pub span: Span,
}

impl Location {
    /// The line and column.
    pub fn line_column(&self) -> LineColumn {
        self.source.shown_place(self.span.start)
    }
}

impl From<&StackFrame> for Location {
    fn from(frame: &StackFrame) -> Self {
        let position = frame.code.position(frame.pc);
        Self { source: frame.code.source.clone(), span: Span { start: position.focus, ..position.span } }
    }
}

impl From<SyntaxError> for Error {
    fn from(SyntaxError { message, source_text: source, span }: SyntaxError) -> Self {
        let location = Some(Location { source, span });
        Self::Exception(Box::new(Report {
            name: "SyntaxError".into(),
            message,
            location,
            stack: Vec::new(),
            properties: Vec::new(),
            value: None,
        }))
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}

/// The script gets an `Error` with its text, unless it is an error of Fanjet's.
impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        Self::from(error as Box<dyn std::error::Error>)
    }
}

impl From<Box<dyn std::error::Error>> for Error {
    fn from(error: Box<dyn std::error::Error>) -> Self {
        error.downcast().map_or_else(Self::new, |own| *own)
    }
}

/// Lets `?` take these. No more can be added by a rule for all errors, since this type is one itself.
macro_rules! from_errors {
    ($($error:ty),* $(,)?) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}

from_errors!(
    serde_json::Error,
    std::array::TryFromSliceError,
    std::cell::BorrowError,
    std::cell::BorrowMutError,
    std::char::CharTryFromError,
    std::char::ParseCharError,
    std::collections::TryReserveError,
    std::env::VarError,
    std::ffi::NulError,
    std::fmt::Error,
    std::io::Error,
    std::net::AddrParseError,
    std::num::ParseFloatError,
    std::num::ParseIntError,
    std::num::TryFromIntError,
    std::path::StripPrefixError,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::string::FromUtf16Error,
    std::sync::mpsc::RecvError,
    std::time::SystemTimeError,
    std::time::TryFromFloatSecsError,
);

impl<T> From<std::sync::PoisonError<T>> for Error {
    fn from(error: std::sync::PoisonError<T>) -> Self {
        Self::new(error)
    }
}

/// Lets a loader use `?` on [`Script::module`](crate::Script::module) and the like.
impl From<Error> for LoadError {
    fn from(error: Error) -> Self {
        let Error::Exception(report) = error else { return Self::Message(error.to_string()) };
        match *report {
            Report { name, message, location: Some(Location { source, span }), .. } if name == "SyntaxError" => {
                Self::Syntax(SyntaxError { message, source_text: source, span })
            }
            report => Self::Message(report.message),
        }
    }
}

impl Error {
    /// An error for a host function to return. The script sees an `Error` with this message.
    pub fn new(message: impl ToString) -> Self {
        Self::named("Error", message)
    }

    /// Like [`Self::new`], with another `name`. A standard one, such as `RangeError`, also picks the class.
    pub fn named(name: &str, message: impl ToString) -> Self {
        let name = name.into();
        let message = message.to_string();
        Self::Exception(Box::new(Report {
            name,
            message,
            location: None,
            stack: Vec::new(),
            properties: Vec::new(),
            value: None,
        }))
    }

    /// The name, message and stack, if this is an exception.
    pub fn report(&self) -> Option<&Report> {
        if let Self::Exception(report) = self { Some(report) } else { None }
    }

    /// The limit or cancellation that ended the script, if one did.
    pub fn termination(&self) -> Option<Termination> {
        if let Self::Terminated(reason) = *self { Some(reason) } else { None }
    }

    /// Takes the pending exception, which is leaving the engine. A termination goes on.
    #[cold]
    pub(crate) fn pending(vm: &mut Vm) -> Self {
        let report = vm.catch().and_then(|value| Report::new(vm, value));
        report.map(Box::new).map_or_else(|Throw| Self::ending(vm), Self::Exception)
    }

    /// Like [`Self::pending`], for a host function, which may pass it on unseen. So this runs no script.
    #[cold]
    pub(crate) fn passing(vm: &mut Vm) -> Self {
        match vm.catch() {
            Ok(value) => Self::Exception(Box::new(Report::of_data(vm, value, usize::MAX))),
            Err(Throw) => Self::ending(vm),
        }
    }

    /// [`Self::pending`] for the outermost call, and [`Self::passing`] for any other.
    #[cold]
    pub(crate) fn of_call(vm: &mut Vm, is_outermost: bool) -> Self {
        if is_outermost { Self::pending(vm) } else { Self::passing(vm) }
    }

    /// Why the script is being ended.
    #[cold]
    pub(crate) fn ending(vm: &mut Vm) -> Self {
        if let Some(fault) = vm.fault() {
            return Self::Fault(fault.clone());
        }
        match State::of(vm).panic.clone() {
            Some(message) => Self::Panic(message),
            None => Self::Terminated(vm.termination().unwrap_or(Termination::Interrupted)),
        }
    }

    /// Throws what a host function has returned.
    #[cold]
    pub(crate) fn throw(self, vm: &mut Vm) -> Throw {
        let report = match self {
            Self::Exception(report) => report,
            Self::Terminated(reason) => return vm.terminate(reason),
            _ if vm.is_terminating() => return Throw,
            other => return vm.throw_error(ErrorType::Error, &other.to_string()),
        };
        if let Some(handle) = &report.value
            && let Ok(Ok(value)) = vm.attempt(|vm| handle.raw(vm))
        {
            return vm.throw(value);
        }
        if report.name == "SyntaxError"
            && let Some(Location { source, span }) = report.location
        {
            return vm.throw_syntax_error(&SyntaxError { message: report.message, source_text: source, span });
        }
        let error_type = match &*report.name {
            "RangeError" => ErrorType::Range,
            "ReferenceError" => ErrorType::Reference,
            "SyntaxError" => ErrorType::Syntax,
            "TypeError" => ErrorType::Type,
            "URIError" => ErrorType::Uri,
            _ => ErrorType::Error,
        };
        let error = vm.new_error(error_type, &report.message);
        if error_type == ErrorType::Error && report.name != "Error" {
            let name = vm.new_string(&report.name);
            error.insert(vm, vm.names.name, name, PropertyFlags::HIDDEN);
        }
        vm.throw(error)
    }
}

impl Report {
    pub(crate) fn new(vm: &mut Vm, value: Raw) -> JsResult<Self> {
        let mut report = Self::of_place(vm, value);
        let class = property(vm, value, vm.names.constructor)?;
        let mut name = text_property(vm, value, vm.names.name)?;
        if name.is_none() {
            name = text_property(vm, class, vm.names.name)?;
        }
        let message = text_property(vm, value, vm.names.message)?;
        report.describe(vm, value, name, message);
        if let Some(thrown) = value.as_object() {
            report.properties = vm.attempt(|vm| properties_of_uncaught(vm, thrown))?.unwrap_or_default();
        }
        Ok(report)
    }

    /// A report that calls no getter, and is small whatever was thrown.
    pub(crate) fn without_scripts(vm: &mut Vm, value: Raw) -> Self {
        Self::of_data(vm, value, MAX_KEPT_TEXT)
    }

    /// A report from data properties, with at most `longest` code units of each.
    fn of_data(vm: &mut Vm, value: Raw, longest: usize) -> Self {
        let mut report = Self::of_place(vm, value);
        let class = value.as_object().and_then(|object| object.peek(vm, vm.names.constructor));
        let name =
            data_text(vm, value, vm.names.name, longest).or_else(|| data_text(vm, class?, vm.names.name, longest));
        let message = data_text(vm, value, vm.names.message, longest);
        report.describe(vm, value, name, message);
        report
    }

    /// A report with no name or message yet.
    fn of_place(vm: &mut Vm, value: Raw) -> Self {
        let mut stack = value.as_object().and_then(|error| vm.recorded_stack(error)).unwrap_or_default();
        if stack.is_empty() {
            stack.extend(vm.throw_site(value));
        }
        let location = vm.error_location(value).map(|(source, span)| Location { source, span });
        // The user's own call says more than a line of the host's library.
        let own = stack.iter().find(|frame| !frame.code.source.name().starts_with("node:"));
        let location = location.or_else(|| own.map(Location::from));
        Self {
            name: String::new(),
            message: String::new(),
            location,
            stack,
            properties: Vec::new(),
            value: Some(Value::new(vm, value)),
        }
    }

    fn describe(&mut self, vm: &mut Vm, value: Raw, name: Option<String>, message: Option<String>) {
        (self.name, self.message) = name.zip(message).unwrap_or_else(|| ("Uncaught".into(), vm.describe(value)));
    }
}

/// The start of a data property that is a string.
fn data_text(vm: &mut Vm, value: Raw, key: PropertyKey, longest: usize) -> Option<String> {
    let text = value.as_object()?.peek(vm, key)?.as_string()?;
    Some(text.chars(vm).slice(0..text.len().min(longest)).to_string())
}

/// The property of an object. A primitive, and a getter that throws, give `undefined`.
fn property(vm: &mut Vm, value: Raw, key: PropertyKey) -> JsResult<Raw> {
    let Some(object) = value.as_object() else { return Ok(Raw::UNDEFINED) };
    Ok(vm.attempt(|vm| object.get(vm, key))?.unwrap_or(Raw::UNDEFINED))
}

/// A [`property`] that is a string.
fn text_property(vm: &mut Vm, value: Raw, key: PropertyKey) -> JsResult<Option<String>> {
    Ok(property(vm, value, key)?.as_string().map(|text| text.to_string()))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        if let Some(location) = &self.location {
            write!(f, "\n{location}")?;
        }
        for frame in &self.stack {
            write!(f, "\n    at {frame}")?;
        }
        for property in &self.properties {
            write!(f, "\n  {property}")?;
        }
        Ok(())
    }
}

/// The file, line and column, and then the line with the place underlined.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.line_column();
        let line = self.source.line_span(self.source.line_column(self.span.start).line);
        let before = self.source.slice(Span { end: self.span.start, ..line });
        let before = &before[before.char_indices().nth_back(EXCERPT_REACH).map_or(0, |(index, _)| index)..];
        let after: String =
            self.source.slice(Span { start: self.span.start, ..line }).chars().take(EXCERPT_REACH).collect();
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let marked = self.source.slice(self.span).chars().take(after.chars().count()).count().max(1);
        let margin = " ".repeat(place.line.to_string().len());
        writeln!(f, "{margin}--> {}:{place}", self.source.shown_name())?;
        writeln!(f, "{} | {before}{after}", place.line)?;
        write!(f, "{margin} | {indent}{}", "^".repeat(marked))
    }
}
