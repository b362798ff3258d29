//! Generators, async generators and async functions: their constructors and prototypes (27.3 to 27.7).

use fanjet_bytecode::{Flavor, ResumeMode, ScriptFile};
use fanjet_runtime::{
    Args, Builtin, Coroutine, Definition, ErrorType, Intrinsic, JsResult, Member, PropertyFlags, Standard, Value, Vm,
};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("generator.js"));

/// A link between two of these objects, which is read-only.
const fn link(name: &'static str, target: Standard) -> Member {
    Member::standard(name, target).flags(PropertyFlags::CONFIGURABLE)
}

const fn constructor(id: Standard, builtin: Builtin, prototype: Standard) -> Definition {
    Definition::constructor(id, builtin, prototype, &[]).inherits(Standard::Function).hidden()
}

pub(crate) const DEFINITIONS: &[Definition] = &[
    constructor(
        Standard::GeneratorFunction,
        Builtin::constructor("GeneratorFunction", 1, |vm, args| vm.create_dynamic_function(Flavor::Generator, args)),
        Standard::GeneratorFunctionPrototype,
    ),
    constructor(
        Standard::AsyncGeneratorFunction,
        Builtin::constructor("AsyncGeneratorFunction", 1, |vm, args| {
            vm.create_dynamic_function(Flavor::AsyncGenerator, args)
        }),
        Standard::AsyncGeneratorFunctionPrototype,
    ),
    constructor(
        Standard::AsyncFunction,
        Builtin::constructor("AsyncFunction", 1, |vm, args| vm.create_dynamic_function(Flavor::Async, args)),
        Standard::AsyncFunctionPrototype,
    ),
    Definition::object(
        Standard::GeneratorFunctionPrototype,
        &[
            link("constructor", Standard::GeneratorFunction),
            link("prototype", Standard::GeneratorPrototype),
            Member::tag("GeneratorFunction"),
        ],
    )
    .inherits(Standard::FunctionPrototype),
    Definition::object(
        Standard::AsyncGeneratorFunctionPrototype,
        &[
            link("constructor", Standard::AsyncGeneratorFunction),
            link("prototype", Standard::AsyncGeneratorPrototype),
            Member::tag("AsyncGeneratorFunction"),
        ],
    )
    .inherits(Standard::FunctionPrototype),
    Definition::object(
        Standard::AsyncFunctionPrototype,
        &[link("constructor", Standard::AsyncFunction), Member::tag("AsyncFunction")],
    )
    .inherits(Standard::FunctionPrototype),
    Definition::object(
        Standard::GeneratorPrototype,
        &[
            link("constructor", Standard::GeneratorFunctionPrototype),
            Member::script("next", 1, &SCRIPT.function("next")).intrinsic(Intrinsic::GeneratorNext),
            Member::script("return", 1, &SCRIPT.function("interrupt").with(&[("$throws", false)]))
                .intrinsic(Intrinsic::OtherResumption),
            Member::script("throw", 1, &SCRIPT.function("interrupt").with(&[("$throws", true)]))
                .intrinsic(Intrinsic::OtherResumption),
            Member::tag("Generator"),
        ],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::object(
        Standard::AsyncGeneratorPrototype,
        &[
            link("constructor", Standard::AsyncGeneratorFunctionPrototype),
            Member::method("next", 1, |vm, args| request(vm, args, ResumeMode::Next)),
            Member::method("return", 1, |vm, args| request(vm, args, ResumeMode::Return)),
            Member::method("throw", 1, |vm, args| request(vm, args, ResumeMode::Throw)),
            Member::tag("AsyncGenerator"),
        ],
    )
    .inherits(Standard::AsyncIteratorPrototype),
];

/// 27.6.1
fn request(vm: &mut Vm, args: &Args<'_>, mode: ResumeMode) -> JsResult<Value> {
    let awaited = vm.take_announcement(args.callee);
    match Coroutine::of_flavor(args.this, Flavor::AsyncGenerator) {
        Some(generator) => generator.request(vm, mode, args.get(0), awaited),
        None => {
            let message = format!("{} is not an async generator", vm.describe(args.this));
            let error = vm.new_error(ErrorType::Type, &message);
            vm.settled_promise(Err(error.into())).map(Value::from)
        }
    }
}
