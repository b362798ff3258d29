//! The frames that `Error.prepareStackTrace` is given, with the methods of V8's stack trace API.

use fanjet_bytecode::{FunctionKind, LineColumn};
use fanjet_runtime::{Args, Definition, Entrance, JsResult, Member, StackFrame, Standard, Trace, Value, Vm};

use crate::support::receiver;

#[derive(Trace)]
struct CallSite(#[trace(skip)] StackFrame);

/// Defines a method that gives what its closure makes of the frame.
macro_rules! query {
    ($name:literal, $answer:expr) => {
        Member::method($name, 0, |vm, args| query(vm, args, $answer))
    };
}

pub(super) const PROTOTYPE: Definition = Definition::object(
    Standard::CallSitePrototype,
    &[
        query!("getColumnNumber", |_, frame| frame.code.line_column(frame.pc).column.into()),
        query!("getEnclosingColumnNumber", |_, frame| start_of_function(frame).column.into()),
        query!("getEnclosingLineNumber", |_, frame| start_of_function(frame).line.into()),
        query!("getEvalOrigin", |vm, frame| if is_eval(frame) { file_name(vm, frame) } else { Value::UNDEFINED }),
        query!("getFileName", file_name),
        // A trace keeps no closures or receivers. V8 hides those of strict code in the same way.
        query!("getFunction", |_, _| Value::UNDEFINED),
        query!("getThis", |_, _| Value::UNDEFINED),
        query!("getFunctionName", function_name),
        query!("getLineNumber", |_, frame| frame.code.line_column(frame.pc).line.into()),
        query!("getMethodName", |vm, frame| text_or_null(vm, owner_and_method(frame).map(|(_, method)| method))),
        // Built-ins, `Promise.all` among them, have no frames.
        query!("getPromiseIndex", |_, _| Value::NULL),
        query!("isNative", |_, _| Value::FALSE),
        query!("isPromiseAll", |_, _| Value::FALSE),
        query!("getScriptNameOrSourceURL", |vm, frame| vm.new_string(frame.code.source.shown_name()).into()),
        query!("getTypeName", |vm, frame| text_or_null(vm, owner_and_method(frame).map(|(owner, _)| owner))),
        query!("isAsync", |_, frame| (frame.entrance == Entrance::Await).into()),
        query!("isConstructor", |_, frame| (frame.entrance == Entrance::Construct).into()),
        query!("isEval", |_, frame| is_eval(frame).into()),
        query!("isToplevel", |_, frame| is_top_level(frame).into()),
        query!("toString", |vm, frame| vm.new_string(&frame.to_string()).into()),
    ],
);

/// Its places are those of the code that ran, since packages apply source maps to them.
pub(super) fn new(vm: &mut Vm, frame: &StackFrame) -> Value {
    let prototype = vm.standard(Standard::CallSitePrototype);
    vm.new_data_object(prototype, CallSite(frame.unmapped())).into()
}

fn query(vm: &mut Vm, args: &Args, answer: fn(&mut Vm, &StackFrame) -> Value) -> JsResult<Value> {
    let frame = receiver::<CallSite>(vm, args)?.data(vm).0.clone();
    Ok(answer(vm, &frame))
}

fn text_or_null(vm: &mut Vm, text: Option<String>) -> Value {
    text.map_or(Value::NULL, |text| vm.new_string(&text).into())
}

fn file_name(vm: &mut Vm, frame: &StackFrame) -> Value {
    vm.new_string(frame.code.source.name()).into()
}

fn function_name(vm: &mut Vm, frame: &StackFrame) -> Value {
    let name = if frame.code.name.is_empty() { frame.code.label.as_ref() } else { Some(&frame.code.name) };
    text_or_null(vm, name.map(ToString::to_string))
}

fn owner_and_method(frame: &StackFrame) -> Option<(String, String)> {
    let label = frame.code.label.as_ref()?.to_string();
    label.rsplit_once('.').map(|(owner, method)| (owner.into(), method.into()))
}

fn start_of_function(frame: &StackFrame) -> LineColumn {
    frame.code.source.shown_place(frame.code.span.start)
}

fn is_eval(frame: &StackFrame) -> bool {
    frame.code.kind == FunctionKind::Eval
}

fn is_top_level(frame: &StackFrame) -> bool {
    frame.entrance != Entrance::Construct && owner_and_method(frame).is_none()
}
