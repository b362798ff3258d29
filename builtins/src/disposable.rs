//! `DisposableStack` (27.3) and `AsyncDisposableStack` (27.4).

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::{Args, Builtin, DataObject, Definition, Function, JsResult, Member, Standard, Trace, Value, Vm};

use crate::support::{construct, receiver};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("disposable.js"));

const ASYNC: bool = true;
const SYNC: bool = false;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::DisposableStack,
        Builtin::constructor("DisposableStack", 0, constructor::<SYNC>),
        Standard::DisposableStackPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::DisposableStackPrototype,
        Standard::DisposableStack,
        &[
            Member::method("dispose", 0, dispose),
            Member::alias("[Symbol.dispose]", "dispose"),
            Member::tag("DisposableStack"),
        ],
    ),
    Definition::extend(Standard::DisposableStackPrototype, &common_members::<SYNC>()),
    Definition::constructor(
        Standard::AsyncDisposableStack,
        Builtin::constructor("AsyncDisposableStack", 0, constructor::<ASYNC>),
        Standard::AsyncDisposableStackPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::AsyncDisposableStackPrototype,
        Standard::AsyncDisposableStack,
        &[
            Member::script("disposeAsync", 0, &SCRIPT.function("disposeAsync")),
            Member::alias("[Symbol.asyncDispose]", "disposeAsync"),
            Member::tag("AsyncDisposableStack"),
        ],
    ),
    Definition::extend(Standard::AsyncDisposableStackPrototype, &common_members::<ASYNC>()),
    Definition::extend(
        Standard::Helpers,
        &[
            Member::method("beginDisposal", 1, begin_disposal),
            Member::method("disposeLast", 1, |vm, args| {
                let stack = async_stack(vm, args)?;
                dispose_last(vm, stack)
            }),
            Member::method("suppress", 2, |vm, args| Ok(vm.new_suppressed_error(args.get(0), args.get(1)).into())),
        ],
    ),
];

const fn common_members<const IS_ASYNC: bool>() -> [Member; 5] {
    [
        Member::method("adopt", 2, adopt::<IS_ASYNC>),
        Member::method("defer", 1, defer::<IS_ASYNC>),
        Member::method("move", 0, move_::<IS_ASYNC>),
        Member::method("use", 1, use_::<IS_ASYNC>),
        Member::getter("disposed", |vm, args| Ok(receiver::<Stack<IS_ASYNC>>(vm, args)?.data(vm).disposed.into())),
    ]
}

/// A call to make on disposal.
#[derive(Clone, Copy, Trace)]
struct Resource {
    function: Function,
    this: Value,
    argument: Option<Value>,
    /// Whether the result counts. That of a `Symbol.dispose` method is never awaited.
    awaited: bool,
}

#[derive(Default, Trace)]
#[trace(external_size = |stack| size_of_val(&stack.resources[..]))]
struct Stack<const IS_ASYNC: bool> {
    resources: Vec<Resource>,
    /// Whether `null` or `undefined` was used, after which asynchronous disposal takes at least one turn.
    must_await: bool,
    disposed: bool,
}

impl<const IS_ASYNC: bool> Stack<IS_ASYNC> {
    const PROTOTYPE: Standard =
        if IS_ASYNC { Standard::AsyncDisposableStackPrototype } else { Standard::DisposableStackPrototype };
}

fn constructor<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(construct(vm, args, Stack::<IS_ASYNC>::PROTOTYPE, Stack::<IS_ASYNC>::default())?.into())
}

/// The receiver, which must not have been disposed.
fn open_stack<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<DataObject<Stack<IS_ASYNC>>> {
    let stack = receiver::<Stack<IS_ASYNC>>(vm, args)?;
    if stack.data(vm).disposed { Err(vm.reference_error("The stack has already been disposed")) } else { Ok(stack) }
}

fn push<const IS_ASYNC: bool>(vm: &mut Vm, stack: DataObject<Stack<IS_ASYNC>>, resource: Resource) -> JsResult<()> {
    stack.data_mut(vm).resources.push(resource);
    vm.charge(size_of::<Resource>())
}

/// 27.3.3.1 DisposableStack.prototype.adopt
fn adopt<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let stack = open_stack::<IS_ASYNC>(vm, args)?;
    let function = args.get(1).require_function(vm)?;
    push(vm, stack, Resource { function, this: Value::UNDEFINED, argument: Some(args.get(0)), awaited: true })?;
    Ok(args.get(0))
}

/// 27.3.3.2 DisposableStack.prototype.defer
fn defer<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let stack = open_stack::<IS_ASYNC>(vm, args)?;
    let function = args.get(0).require_function(vm)?;
    push(vm, stack, Resource { function, this: Value::UNDEFINED, argument: None, awaited: true })?;
    Ok(Value::UNDEFINED)
}

/// 27.3.3.6 DisposableStack.prototype.use
fn use_<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let stack = open_stack::<IS_ASYNC>(vm, args)?;
    let this = args.get(0);
    if this.is_nullish() {
        stack.data_mut(vm).must_await = true;
        return Ok(this);
    }
    this.require_object(vm)?;
    let asynchronous = if IS_ASYNC { this.get_method(vm, vm.symbols.async_dispose)? } else { None };
    let function = match asynchronous {
        Some(function) => function,
        None => this.get_method(vm, vm.symbols.dispose)?.ok_or_else(|| vm.value_error(this, "is not disposable"))?,
    };
    push(vm, stack, Resource { function, this, argument: None, awaited: asynchronous.is_some() })?;
    Ok(this)
}

/// 27.3.3.5 DisposableStack.prototype.move
fn move_<const IS_ASYNC: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let stack = open_stack::<IS_ASYNC>(vm, args)?;
    let prototype = vm.standard(Stack::<IS_ASYNC>::PROTOTYPE);
    let moved = vm.new_data_object(prototype, Stack::<IS_ASYNC>::default());
    *moved.data_mut(vm) = std::mem::replace(stack.data_mut(vm), Stack { disposed: true, ..Stack::default() });
    Ok(moved.into())
}

/// Disposes of the newest resource, and gives the value to await.
fn dispose_last<const IS_ASYNC: bool>(vm: &mut Vm, stack: DataObject<Stack<IS_ASYNC>>) -> JsResult<Value> {
    let Some(resource) = stack.data_mut(vm).resources.pop() else { return Ok(Value::UNDEFINED) };
    let result = resource.function.call(vm, resource.this, resource.argument.as_slice())?;
    Ok(if resource.awaited { result } else { Value::UNDEFINED })
}

/// Marks `stack` as disposed, and gives the number of resources that the caller must dispose of.
fn close<const IS_ASYNC: bool>(stack: &mut Stack<IS_ASYNC>) -> usize {
    if std::mem::replace(&mut stack.disposed, true) { 0 } else { stack.resources.len().max(stack.must_await.into()) }
}

/// 27.3.3.3 DisposableStack.prototype.dispose
fn dispose(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let stack = receiver::<Stack<SYNC>>(vm, args)?;
    let mut error = None;
    for _ in 0..close(stack.data_mut(vm)) {
        if let Err(thrown) = vm.attempt(|vm| dispose_last(vm, stack))? {
            error = Some(error.map_or(thrown, |earlier| vm.new_suppressed_error(thrown, earlier).into()));
        }
    }
    error.map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)))
}

fn async_stack(vm: &mut Vm, args: &Args) -> JsResult<DataObject<Stack<ASYNC>>> {
    args.get(0).as_data_object().ok_or_else(|| vm.value_error(args.get(0), "is not an AsyncDisposableStack"))
}

fn begin_disposal(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(close(async_stack(vm, args)?.data_mut(vm)).into())
}
