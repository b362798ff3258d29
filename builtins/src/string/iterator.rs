//! String iterators (22.1.5). Their state is in private properties, so that an optimizer can remove them.

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::{Args, Definition, JsResult, Member, Protector, Standard, StringIntrinsic, Value, Vm};

use super::{inlined, this_string};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("iterator.js"));

pub const NO_RETURN: Member = Member::guard("return", Protector::StringIteration);

pub const PROTOTYPE: Definition = Definition::object(
    Standard::StringIteratorPrototype,
    &[
        Member::script("next", 0, &SCRIPT.function("next")),
        Member::tag("String Iterator"),
        Member::guard("next", Protector::StringIteration),
        NO_RETURN,
    ],
)
.inherits(Standard::IteratorPrototype);

pub const HELPERS: &[Member] = &[
    Member::computed("iteratedString", |vm| vm.symbols.iterated_string.to_value(vm)),
    inlined(Member::method("characterAt", 2, character_at), StringIntrinsic::CharacterAt),
];

/// 22.1.3.36 String.prototype\[Symbol.iterator]
pub fn create(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let shape = vm.string_iterator_shape();
    Ok(vm.new_object_with_shape(shape, &[string.into(), Value::int(0)]).into())
}

fn character_at(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = args.get(0).to_string(vm)?;
    let index = args.get(1).to_uint32(vm)?;
    let (code_point, _) = string.chars(vm).code_point_at(index as usize);
    Ok(vm.character_atom(code_point).into())
}
