//! `Error` and its relatives (20.5).

mod call_site;
mod stack;

use fanjet_runtime::{
    Args, Builtin, CellKind, Definition, ErrorType, Function, JsResult, JsString, Member, Object, PropertyFlags,
    Standard, Value, Vm,
};

macro_rules! definitions {
    ([$($other:expr,)*] $($name:literal $id:ident $type:ident $length:literal,)*) => {&[
        $($other,)*
        $(
            Definition::constructor(
                Standard::$id,
                Builtin::constructor($name, $length, |vm, args| construct(vm, args, ErrorType::$type)),
                ErrorType::$type.prototype(),
                &[],
            )
            .inherits(Standard::Error),
            Definition::prototype(
                ErrorType::$type.prototype(),
                Standard::$id,
                &[Member::text("name", $name), Member::text("message", "")],
            )
            .inherits(Standard::ErrorPrototype),
        )*
    ]};
}

pub const DEFINITIONS: &[Definition] = definitions!(
    [CONSTRUCTOR, PROTOTYPE, call_site::PROTOTYPE,]
    "AggregateError" AggregateError Aggregate 2,
    "EvalError" EvalError Eval 1,
    "RangeError" RangeError Range 1,
    "ReferenceError" ReferenceError Reference 1,
    "SuppressedError" SuppressedError Suppressed 3,
    "SyntaxError" SyntaxError Syntax 1,
    "TypeError" TypeError Type 1,
    "URIError" UriError Uri 1,
);

const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::Error,
    Builtin::constructor("Error", 1, |vm, args| construct(vm, args, ErrorType::Error)),
    Standard::ErrorPrototype,
    &[
        Member::method("captureStackTrace", 2, stack::capture),
        Member::method("isError", 1, |_, args| Ok((args.get(0).cell_kind() == Some(CellKind::Error)).into())),
        Member::number("stackTraceLimit", Vm::DEFAULT_STACK_TRACE_LIMIT as f64).flags(PropertyFlags::DEFAULT),
    ],
);

const PROTOTYPE: Definition = Definition::prototype(
    Standard::ErrorPrototype,
    Standard::Error,
    &[
        Member::text("name", "Error"),
        Member::text("message", ""),
        Member::method("toString", 0, |vm, args| {
            let this = args.this.require_object(vm)?;
            headline(vm, this).map(Value::from)
        }),
        Member::accessor("stack", stack::get, stack::set),
    ],
);

/// 20.5.1.1, 20.5.6.1.1, 20.5.7.1.1 and 20.5.8.1.1
fn construct(vm: &mut Vm, args: &Args, error_type: ErrorType) -> JsResult<Value> {
    let prototype = vm.prototype_from_constructor(args.new_target, error_type.prototype())?;
    let error = vm.new_blank_error(prototype, args.new_target.as_function().map(Function::cell));
    let message_index = match error_type {
        ErrorType::Aggregate => 1,
        ErrorType::Suppressed => 2,
        _ => 0,
    };
    if let Some(message) = args.get(message_index).defined() {
        let message = message.to_string(vm)?;
        error.insert(vm, vm.names.message, message, PropertyFlags::HIDDEN);
    }
    if error_type == ErrorType::Suppressed {
        error.insert(vm, "error", args.get(0), PropertyFlags::HIDDEN);
        error.insert(vm, "suppressed", args.get(1), PropertyFlags::HIDDEN);
    } else if let Some(options) = args.get(message_index + 1).as_object()
        && options.has_property(vm, vm.names.cause)?
    {
        let cause = options.get(vm, vm.names.cause)?;
        error.insert(vm, vm.names.cause, cause, PropertyFlags::HIDDEN);
    }
    if error_type == ErrorType::Aggregate {
        let errors = vm.new_array();
        errors.append_iterable(vm, args.get(0))?;
        error.insert(vm, "errors", errors, PropertyFlags::HIDDEN);
    }
    Ok(error.into())
}

/// What `Error.prototype.toString` (20.5.3.4) gives.
fn headline(vm: &mut Vm, error: Object) -> JsResult<JsString> {
    let mut part = |key, fallback| match error.get(vm, key)?.defined() {
        Some(value) => value.to_string(vm),
        None => Ok(vm.atom(fallback)),
    };
    let name = part("name", "Error")?;
    let message = part("message", "")?;
    let separator = vm.atom(if name.is_empty() || message.is_empty() { "" } else { ": " });
    name.concat(vm, separator)?.concat(vm, message)
}
