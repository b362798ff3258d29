//! Making and comparing strings.

use crate::abi::{Effects, runtime_call};
use crate::{JsString, Value, Vm};

#[runtime_call(Effects::ACTS)]
fn flatten(vm: &mut Vm, string: JsString) {
    string.chars(vm);
}

#[runtime_call(Effects::COMPUTES)]
fn intern(vm: &mut Vm, string: JsString) -> JsString {
    string.intern(vm)
}

#[runtime_call(Effects::COMPUTES)]
fn character_atom(vm: &mut Vm, code_point: u32) -> JsString {
    vm.character_atom(code_point)
}

/// The atom with the text of `string` if there is one, and else `string`.
#[runtime_call(Effects::ALLOCATES)]
fn find_atom(vm: &mut Vm, string: JsString) -> JsString {
    string.find_atom(vm).unwrap_or(string)
}

#[runtime_call(Effects::COMPUTES)]
fn strings_equal(vm: &mut Vm, left: JsString, right: JsString) -> bool {
    left.equals_and_learns(vm, right)
}

/// -1, 0 or 1
#[runtime_call(Effects::COMPUTES)]
fn compare_strings(vm: &mut Vm, left: JsString, right: JsString) -> i32 {
    left.compare(vm, right) as i32
}

/// The result must not be too long.
#[runtime_call(Effects::ALLOCATES)]
fn concatenate(vm: &mut Vm, left: JsString, right: JsString) -> JsString {
    left.concat_within_limit(vm, right)
}

/// Likewise, for any number of strings.
#[runtime_call(Effects::ALLOCATES)]
fn concatenate_all(vm: &mut Vm, pieces: &[Value]) -> JsString {
    debug_assert!(pieces.iter().all(|piece| piece.is_string()));
    // SAFETY: native code has tested that each is a string, and such a value is its handle's address.
    vm.concat_all(unsafe { std::slice::from_raw_parts(pieces.as_ptr().cast(), pieces.len()) })
}

#[runtime_call(Effects::ALLOCATES)]
fn substring(vm: &mut Vm, string: JsString, start: u32, length: u32) -> JsString {
    string.substring(vm, start as usize..start as usize + length as usize)
}

/// ToString of a string, number, boolean, `null` or `undefined`.
#[runtime_call(Effects::ALLOCATES)]
fn primitive_to_string(vm: &mut Vm, value: Value) -> JsString {
    value.to_string(vm).expect("these values convert without an error")
}
