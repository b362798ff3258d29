//! Array iterators (23.1.5). Their state is in private properties, so that an optimizer can remove them.

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::{Args, ArrayMethod, Definition, Intrinsic, JsResult, Member, Protector, Standard, Value, Vm};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("iterator.js"));

pub const PROTOTYPE: Definition = Definition::object(
    Standard::ArrayIteratorPrototype,
    &[
        Member::script("next", 0, &SCRIPT.function("next")).intrinsic(Intrinsic::Array(ArrayMethod::Next)),
        Member::tag("Array Iterator"),
        Member::guard("next", Protector::ArrayIteration),
        Member::guard("return", Protector::ArrayIteration),
    ],
)
.inherits(Standard::IteratorPrototype);

pub const HELPERS: &[Member] = &[
    Member::computed("iterated", |vm| vm.symbols.iterated.to_value(vm)),
    Member::computed("nextIndex", |vm| vm.symbols.next_index.to_value(vm)),
    Member::computed("iterationMode", |vm| vm.symbols.iteration_mode.to_value(vm)),
    Member::method("iteratedLength", 1, iterated_length).intrinsic(Intrinsic::IteratedLength),
];

/// `keys`, `values` and `entries`, by the mode that [`Vm::new_array_iterator`] takes.
pub fn create<const MODE: i32>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let source = args.this.to_object(vm)?;
    Ok(vm.new_array_iterator(source, Value::int(0), MODE).into())
}

fn iterated_length(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    match args.get(0).as_typed_array() {
        Some(view) if view.is_out_of_bounds() => {
            Err(vm.type_error("The typed array's buffer is detached or too short"))
        }
        Some(view) => Ok(view.len().into()),
        None => args.get(0).to_object(vm)?.length_of_array_like(vm).map(Value::from),
    }
}
