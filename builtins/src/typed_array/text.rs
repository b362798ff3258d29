//! `Uint8Array` to and from base64 and hexadecimal text.

use base64::alphabet::{Alphabet, STANDARD, URL_SAFE};
use base64::engine::{Engine, GeneralPurpose, GeneralPurposeConfig};
use fanjet_runtime::{Args, ElementType, JsResult, Member, Object, TypedArray, Value, Vm};

use super::codec::{Decoded, LastChunk, from_base64, from_hex};
use super::{in_bounds, new_uint8_array};
use crate::support::{choice, incompatible_receiver, option, options_object};

pub const STATICS: &[Member] = &[
    Member::method("fromBase64", 1, |vm, args| create(vm, args, Input::base64)),
    Member::method("fromHex", 1, |vm, args| create(vm, args, Input::hex)),
];

pub const MEMBERS: &[Member] = &[
    Member::method("setFromBase64", 1, |vm, args| overwrite(vm, args, Input::base64)),
    Member::method("setFromHex", 1, |vm, args| overwrite(vm, args, Input::hex)),
    Member::method("toBase64", 0, to_base64),
    Member::method("toHex", 0, to_hex),
];

/// Text to decode, with one byte for each code unit.
enum Input {
    Hex(Vec<u8>),
    Base64(Vec<u8>, &'static Alphabet, LastChunk),
}

type Reader = fn(&mut Vm, &Args) -> JsResult<Input>;

impl Input {
    fn text(vm: &mut Vm, value: Value) -> JsResult<Vec<u8>> {
        let text = value.as_string().ok_or_else(|| vm.value_error(value, "is not a string"))?;
        Ok(text.chars(vm).iter().map(|unit| unit.try_into().unwrap_or(u8::MAX)).collect())
    }

    fn hex(vm: &mut Vm, args: &Args) -> JsResult<Self> {
        Self::text(vm, args.get(0)).map(Self::Hex)
    }

    fn base64(vm: &mut Vm, args: &Args) -> JsResult<Self> {
        let text = Self::text(vm, args.get(0))?;
        let options = options_object(vm, args.get(1))?;
        let alphabet = alphabet(vm, options)?;
        let last_chunk = option(vm, options, "lastChunkHandling")?;
        let choices = [
            ("loose", LastChunk::Loose),
            ("strict", LastChunk::Strict),
            ("stop-before-partial", LastChunk::StopBeforePartial),
        ];
        Ok(Self::Base64(text, alphabet, choice(vm, last_chunk, &choices)?))
    }

    fn decode(&self, max_length: usize) -> Decoded {
        match self {
            Self::Hex(text) => from_hex(text, max_length),
            Self::Base64(text, alphabet, last_chunk) => from_base64(text, alphabet, *last_chunk, max_length),
        }
    }

    fn check(&self, vm: &mut Vm, decoded: &Decoded) -> JsResult<()> {
        let encoding = if matches!(self, Self::Hex(_)) { "hexadecimal" } else { "base64" };
        if decoded.malformed { Err(vm.syntax_error(format!("The text is not valid {encoding}"))) } else { Ok(()) }
    }
}

fn alphabet(vm: &mut Vm, options: Option<Object>) -> JsResult<&'static Alphabet> {
    let name = option(vm, options, "alphabet")?;
    choice(vm, name, &[("base64", &STANDARD), ("base64url", &URL_SAFE)])
}

/// ValidateUint8Array
fn this_bytes(vm: &mut Vm, args: &Args) -> JsResult<TypedArray> {
    let array = args.this.as_typed_array().filter(|array| array.element_type() == ElementType::Uint8);
    array.ok_or_else(|| incompatible_receiver(vm, args))
}

/// Uint8Array.fromBase64 and fromHex
fn create(vm: &mut Vm, args: &Args, read: Reader) -> JsResult<Value> {
    let input = read(vm, args)?;
    let decoded = input.decode(usize::MAX);
    input.check(vm, &decoded)?;
    new_uint8_array(vm, decoded.bytes).map(Value::from)
}

/// Uint8Array.prototype.setFromBase64 and setFromHex
fn overwrite(vm: &mut Vm, args: &Args, read: Reader) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    let input = read(vm, args)?;
    let decoded = input.decode(in_bounds(vm, array)?.len());
    array.bytes_mut(vm, 0..decoded.bytes.len()).copy_from_slice(&decoded.bytes);
    input.check(vm, &decoded)?;
    let result = vm.new_object();
    result.create_data_property(vm, "read", decoded.read)?;
    result.create_data_property(vm, "written", decoded.bytes.len())?;
    Ok(result.into())
}

/// Uint8Array.prototype.toBase64
fn to_base64(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    let options = options_object(vm, args.get(0))?;
    let alphabet = alphabet(vm, options)?;
    let padded = !option(vm, options, "omitPadding")?.to_boolean();
    let length = in_bounds(vm, array)?.len();
    vm.check_string_length(4 * length.div_ceil(3))?;
    let text =
        GeneralPurpose::new(alphabet, GeneralPurposeConfig::new().with_encode_padding(padded)).encode(array.bytes(vm));
    Ok(vm.new_string(&text).into())
}

/// Uint8Array.prototype.toHex
fn to_hex(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = this_bytes(vm, args)?;
    let array = in_bounds(vm, array)?;
    vm.check_string_length(2 * array.len())?;
    let nibbles = array.bytes(vm).iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    let text: Vec<u8> = nibbles.map(|nibble| b"0123456789abcdef"[usize::from(nibble)]).collect();
    Ok(vm.string_from_latin1(&text).into())
}
