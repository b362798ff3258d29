//! Making arrays: the constructor, its static methods, and species.

use fanjet_bytecode::ScriptFile;
use fanjet_runtime::abi::{Effects, runtime_call};
use fanjet_runtime::{
    Args, ArrayMethod, Function, Intrinsic, JsResult, Member, Object, Protector, Standard, Value, Vm,
};

pub const SCRIPT: ScriptFile = ScriptFile::new(include_str!("create.js"));

pub const HELPERS: &[Member] = &[
    Member::method("toLength", 1, |vm, args| args.get(0).to_length(vm).map(Value::from)).intrinsic(Intrinsic::ToLength),
    Member::method("notCallable", 1, |vm, args| args.get(0).require_function(vm).map(Value::from)),
    Member::method("arraySpeciesCreate", 2, |vm, args| {
        let original = args.get(0).to_object(vm)?;
        let length = args.get(1).to_length(vm)?;
        species_create(vm, original, length).map(Value::from)
    })
    .intrinsic(Intrinsic::Array(ArrayMethod::SpeciesCreate)),
    Member::method("constructArray", 2, |vm, args| construct_like(vm, args.get(0), args.rest(1)).map(Value::from)),
    Member::method("plainList", 2, |vm, args| plain_list(vm, Value::UNDEFINED, args.get(0), args.get(1)))
        .direct(const { &[&PLAIN_LIST] }),
    Member::method("flattenInto", 3, super::copy::flatten_once),
    Member::computed("iteratorSymbol", |vm| vm.symbols.iterator.to_value(vm)),
    Member::computed("asyncIteratorSymbol", |vm| vm.symbols.async_iterator.to_value(vm)),
];

/// 23.1.1.1
pub fn construct(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let prototype = vm.prototype_from_constructor(args.new_target, Standard::ArrayPrototype)?;
    let plain = vm.is_standard(prototype, Standard::ArrayPrototype);
    let array = if plain { vm.new_array() } else { vm.new_array_with_prototype(prototype) };
    // Only a number that is the sole argument is a length.
    let length = if args.len() == 1 { args.get(0).as_number() } else { None };
    match length {
        Some(length) if f64::from(length as u32) == length => _ = array.resize(vm, length as u32)?,
        Some(_) => return Err(vm.range_error("Invalid array length")),
        None => array.splice(vm, 0..0, args.values)?,
    }
    Ok(array.into())
}

/// What a static method that was called on `this` fills: an instance of it, or else an array. `length` may be empty.
fn construct_like(vm: &mut Vm, this: Value, length: &[Value]) -> JsResult<Object> {
    if let Some(constructor) = this.as_constructor() {
        return constructor.construct(vm, length, this);
    }
    let length = length.first().map_or(Ok(0), |length| length.to_length(vm))?;
    vm.new_array_with_length(length).map(Object::from)
}

/// What `Array.from(items)` gives when it is called on `constructor`, if that runs no script. Otherwise `undefined`.
#[runtime_call(Effects::ANYTHING)]
fn plain_list(vm: &mut Vm, _this: Value, constructor: Value, items: Value) -> JsResult<Value> {
    if !vm.is_standard(constructor, Standard::Array) {
        return Ok(Value::UNDEFINED);
    }
    let list = vm.new_array();
    Ok(if list.append_plain_iterable(vm, items)? { list.into() } else { Value::UNDEFINED })
}

/// 23.1.2.4
pub fn of(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if vm.is_standard(args.this, Standard::Array) {
        return Ok(vm.new_array_from(args.values).into());
    }
    let array = construct_like(vm, args.this, &[args.len().into()])?;
    for (index, &value) in args.values.iter().enumerate() {
        array.create_data_property(vm, index, value)?;
    }
    array.set(vm, vm.names.length, args.len())?;
    Ok(array.into())
}

/// The constructor that ArraySpeciesCreate (10.4.2.3) would use, unless it makes a plain array.
#[inline]
pub fn species(vm: &mut Vm, original: Object) -> JsResult<Option<Function>> {
    let untouched = original.shape() == vm.realm_shapes().array && vm.holds(Protector::ArraySpecies);
    if untouched || !Value::from(original).is_array(vm)? {
        return Ok(None);
    }
    let mut constructor = original.get(vm, vm.names.constructor)?;
    // An array of another realm gets a plain array of this one.
    if let Some(function) = constructor.as_constructor() {
        let realm = function.realm(vm)?;
        if realm != vm.realm() && vm.standard_in(realm, Standard::Array) == *function {
            return Ok(None);
        }
    }
    if let Some(object) = constructor.as_object() {
        let species = object.get(vm, vm.symbols.species)?;
        constructor = if species.is_null() { Value::UNDEFINED } else { species };
    }
    if constructor.is_undefined() || vm.is_standard(constructor, Standard::Array) {
        return Ok(None);
    }
    constructor.require_constructor(vm).map(Some)
}

/// An instance of what [`species`] gave.
pub fn instantiate(vm: &mut Vm, species: Option<Function>, length: u64) -> JsResult<Object> {
    match species {
        Some(constructor) => constructor.construct(vm, &[length.into()], constructor),
        None => vm.new_array_with_length(length).map(Object::from),
    }
}

/// ArraySpeciesCreate (10.4.2.3)
pub fn species_create(vm: &mut Vm, original: Object, length: u64) -> JsResult<Object> {
    let species = species(vm, original)?;
    instantiate(vm, species, length)
}
