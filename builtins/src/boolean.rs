//! `Boolean` (20.3).

use fanjet_runtime::{Args, Builtin, Definition, Intrinsic, JsResult, Member, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Boolean,
        Builtin::constructor("Boolean", 1, |vm, args| {
            vm.wrap_if_constructing(args, Standard::BooleanPrototype, args.get(0).to_boolean().into())
        })
        .intrinsic(Intrinsic::BooleanConstructor),
        Standard::BooleanPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::BooleanPrototype,
        Standard::Boolean,
        &[
            Member::method("toString", 0, |vm, args| this_boolean(vm, args)?.to_string(vm).map(Value::from)),
            Member::method("valueOf", 0, this_boolean),
        ],
    )
    .created_by(|vm, prototype| vm.new_wrapper(prototype, Value::FALSE)),
];

/// ThisBooleanValue (20.3.3.3.1)
fn this_boolean(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Some(args.this.unwrapped())
        .filter(|this| this.is_boolean())
        .ok_or_else(|| vm.value_error(args.this, "is not a boolean"))
}
