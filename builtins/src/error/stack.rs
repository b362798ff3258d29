//! The `stack` of an error, with V8's extensions: `Error.captureStackTrace` and `Error.prepareStackTrace`.

use std::fmt::Write;

use fanjet_runtime::{
    Args, CellKind, Function, JsResult, Object, PropertyDescriptor, PropertyFlags, StackFrame, Standard, StringBuilder,
    Value, Vm,
};

use super::{call_site, headline};

/// What `Error.prepareStackTrace` makes of the frames that `object` has recorded, or else its headline and their lines.
fn stack_of(vm: &mut Vm, object: Object) -> JsResult<Value> {
    let Some(frames) = vm.recorded_stack(object) else { return Ok(Value::UNDEFINED) };
    if !vm.stack_traces.is_preparing {
        let prepare = vm.standard(Standard::Error).get(vm, "prepareStackTrace")?;
        if prepare.is_callable() {
            return prepared(vm, prepare, object, frames);
        }
    }
    let mut text = StringBuilder::new();
    let headline = headline(vm, object)?;
    text.push_string(vm, headline)?;
    for frame in frames {
        _ = write!(text, "\n    at {frame}");
    }
    text.finish(vm).map(Value::from)
}

fn prepared(vm: &mut Vm, prepare: Value, object: Object, frames: Vec<StackFrame>) -> JsResult<Value> {
    let sites = vm.new_array();
    for frame in frames {
        let site = call_site::new(vm, &frame);
        sites.push(vm, site)?;
    }
    let constructor = vm.standard(Standard::Error);
    vm.stack_traces.is_preparing = true;
    let stack = prepare.call(vm, constructor, &[object.into(), sites.into()]);
    vm.stack_traces.is_preparing = false;
    stack
}

/// The stack is made on the first read, from the nearest error on the prototype chain, and then kept.
pub(super) fn get(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = args.this.require_object(vm)?;
    let Some(error) = std::iter::successors(Some(this), |object| object.direct_prototype(vm))
        .find(|object| object.kind() == CellKind::Error)
    else {
        return Ok(Value::UNDEFINED);
    };
    if let Some(known) = error.named_property(vm, vm.symbols.stack_text) {
        return Ok(known.value);
    }
    let stack = stack_of(vm, error)?;
    error.insert(vm, vm.symbols.stack_text, stack, PropertyFlags::HIDDEN);
    Ok(stack)
}

pub(super) fn set(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = args.this.require_object(vm)?;
    let flags = if this.kind() == CellKind::Error { PropertyFlags::HIDDEN } else { PropertyFlags::DEFAULT };
    if !vm.is_standard(this, Standard::ErrorPrototype) {
        this.define_own_property(vm, vm.names.stack, PropertyDescriptor::data(args.get(0), flags))?;
    }
    Ok(Value::UNDEFINED)
}

/// `Error.captureStackTrace(object, below)`: gives any object a `stack` that starts at the caller of `below`.
pub(super) fn capture(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = args.get(0).require_object(vm)?;
    vm.capture_stack(object, args.get(1).as_function().map(Function::cell));
    let stack = stack_of(vm, object)?;
    object.define_property(vm, vm.names.stack, PropertyDescriptor::data(stack, PropertyFlags::HIDDEN))?;
    Ok(Value::UNDEFINED)
}
