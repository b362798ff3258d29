//! `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use fanjet_builtins::{DataView, LastChunk, from_base64, new_uint8_array, option, options_object, receiver};
use fanjet_runtime::{
    Args, Builtin, Definition, ElementType, JsResult, Member, PropertyFlags, Standard, Trace, Value, Vm, trace_fields,
};

use super::named_error;

pub const DEFINITIONS: &[Definition] = &[Definition::extend(
    Standard::Global,
    &[
        Member::computed("TextEncoder", |vm| ENCODER.instantiate(vm)),
        Member::computed("TextDecoder", |vm| DECODER.instantiate(vm)),
        Member::method("atob", 1, atob),
        Member::method("btoa", 1, btoa),
    ],
)];

/// A class of the web platform.
struct Interface {
    constructor: Builtin,
    getters: &'static [Builtin],
    methods: &'static [Builtin],
}

impl Interface {
    fn instantiate(&'static self, vm: &mut Vm) -> Value {
        let constructor = vm.new_builtin(&self.constructor);
        let prototype = vm.new_object();
        constructor.set_class_prototype(vm, prototype);
        prototype.insert(vm, vm.names.constructor, constructor, PropertyFlags::HIDDEN);
        for getter in self.getters {
            let function = vm.new_builtin(getter).into();
            let accessor = vm.new_accessor(function, Value::UNDEFINED);
            prototype.insert(vm, getter.name, accessor, PropertyFlags::ACCESSOR | PropertyFlags::CONFIGURABLE);
        }
        for method in self.methods {
            let function = vm.new_builtin(method);
            prototype.insert(vm, method.name, function, PropertyFlags::DEFAULT);
        }
        let tag = vm.atom(self.constructor.name);
        prototype.insert(vm, vm.symbols.to_string_tag, tag, PropertyFlags::CONFIGURABLE);
        constructor.into()
    }
}

fn construct(vm: &mut Vm, args: &Args, data: impl Trace + Send + 'static) -> JsResult<Value> {
    fanjet_builtins::construct(vm, args, Standard::ObjectPrototype, data).map(Value::from)
}

struct TextEncoder;

trace_fields!(TextEncoder);

static ENCODER: Interface = Interface {
    constructor: Builtin::constructor("TextEncoder", 0, |vm, args| construct(vm, args, TextEncoder)),
    getters: &[Builtin::new("encoding", 0, |vm, args| {
        receiver::<TextEncoder>(vm, args).map(|_| vm.atom("utf-8").into())
    })],
    methods: &[Builtin::new("encode", 0, encode), Builtin::new("encodeInto", 2, encode_into)],
};

/// The first argument, with U+FFFD for each lone surrogate.
fn text_to_encode(vm: &mut Vm, args: &Args) -> JsResult<String> {
    receiver::<TextEncoder>(vm, args)?;
    args.get(0).defined().map_or(Ok(String::new()), |text| Ok(text.to_string(vm)?.to_string()))
}

fn encode(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    text_to_encode(vm, args).and_then(|text| new_uint8_array(vm, text.into_bytes())).map(Value::from)
}

fn encode_into(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = text_to_encode(vm, args)?;
    let target = args.get(1).as_typed_array().filter(|array| array.element_type() == ElementType::Uint8);
    let target = target.ok_or_else(|| vm.value_error(args.get(1), "is not a Uint8Array"))?;
    let fitting = &text[..text.floor_char_boundary(target.len())];
    target.bytes_mut(vm)[..fitting.len()].copy_from_slice(fitting.as_bytes());
    let result = vm.new_object();
    result.create_data_property(vm, "read", fitting.encode_utf16().count())?;
    result.create_data_property(vm, "written", fitting.len())?;
    Ok(result.into())
}

struct TextDecoder {
    encoding: &'static Encoding,
    fatal: bool,
    ignore_bom: bool,
    /// Present in the middle of a stream.
    unfinished: Option<Decoder>,
}

trace_fields!(TextDecoder);

static DECODER: Interface = Interface {
    constructor: Builtin::constructor("TextDecoder", 0, new_decoder),
    getters: &[
        Builtin::new("encoding", 0, |vm, args| {
            let name = receiver::<TextDecoder>(vm, args)?.data(vm).encoding.name().to_ascii_lowercase();
            Ok(vm.new_string(&name).into())
        }),
        Builtin::new("fatal", 0, |vm, args| Ok(receiver::<TextDecoder>(vm, args)?.data(vm).fatal.into())),
        Builtin::new("ignoreBOM", 0, |vm, args| Ok(receiver::<TextDecoder>(vm, args)?.data(vm).ignore_bom.into())),
    ],
    methods: &[Builtin::new("decode", 0, decode)],
};

/// The boolean option `name` of the second argument.
fn flag(vm: &mut Vm, args: &Args, name: &str) -> JsResult<bool> {
    let options = if args.get(1).is_null() { None } else { options_object(vm, args.get(1))? };
    option(vm, options, name).map(Value::to_boolean)
}

fn new_decoder(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label =
        args.get(0).defined().map_or(Ok("utf-8".into()), |label| label.to_string(vm).map(|label| label.to_string()))?;
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| vm.range_error(format!("The \"{label}\" encoding is not supported")))?;
    let fatal = flag(vm, args, "fatal")?;
    let ignore_bom = flag(vm, args, "ignoreBOM")?;
    construct(vm, args, TextDecoder { encoding, fatal, ignore_bom, unfinished: None })
}

/// The bytes of a buffer or of a view. Undefined has none.
fn bytes_of(vm: &Vm, source: Value) -> Option<&[u8]> {
    let view = source.as_host::<DataView>().map(|view| *view.data(vm));
    (source.is_undefined().then_some(&[][..]))
        .or(source.as_typed_array().map(|array| array.bytes(vm)))
        .or(source.as_array_buffer().map(|buffer| buffer.bytes(vm)))
        .or(view.map(|view| &view.buffer.bytes(vm)[view.range(vm).unwrap_or_default()]))
}

fn decode(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = receiver::<TextDecoder>(vm, args)?;
    let is_last = !flag(vm, args, "stream")?;
    let TextDecoder { encoding, fatal, ignore_bom, ref mut unfinished } = *object.plain_data_mut(vm);
    let fresh = || {
        if ignore_bom { encoding.new_decoder_without_bom_handling() } else { encoding.new_decoder_with_bom_removal() }
    };
    let mut decoder = unfinished.take().unwrap_or_else(fresh);
    let Some(length) = bytes_of(vm, args.get(0)).and_then(|bytes| decoder.max_utf16_buffer_length(bytes.len())) else {
        return Err(vm.value_error(args.get(0), "is not an ArrayBuffer or a view of one"));
    };
    vm.ensure_room(length * size_of::<u16>())?;
    let bytes = bytes_of(vm, args.get(0)).unwrap_or_default();
    let mut units = vec![0; length];
    let written = if fatal {
        let (result, _, written) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_last);
        (result == DecoderResult::InputEmpty).then_some(written)
    } else {
        Some(decoder.decode_to_utf16(bytes, &mut units, is_last).2)
    };
    let written = written.ok_or_else(|| vm.type_error(format!("The data is not valid {}", encoding.name())))?;
    object.plain_data_mut(vm).unfinished = (!is_last).then_some(decoder);
    vm.check_string_length(written)?;
    Ok(vm.string_from_utf16(&units[..written]).into())
}

/// The first argument's code units, each of which must be a byte.
fn binary_string(vm: &mut Vm, args: &Args) -> JsResult<Vec<u8>> {
    let text = args.values.first().ok_or_else(|| vm.type_error("An argument is required"))?.to_string(vm)?;
    let bytes = text.chars(vm).iter().map(u8::try_from).collect::<Result<_, _>>();
    bytes.map_err(|_| named_error(vm, "InvalidCharacterError", "Invalid character"))
}

fn atob(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let decoded = from_base64(&binary_string(vm, args)?, &base64::alphabet::STANDARD, LastChunk::Loose, usize::MAX);
    if decoded.malformed {
        return Err(named_error(vm, "InvalidCharacterError", "The string to be decoded is not correctly encoded"));
    }
    Ok(vm.string_from_latin1(&decoded.bytes).into())
}

fn btoa(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = BASE64_STANDARD.encode(binary_string(vm, args)?);
    vm.check_string_length(text.len())?;
    Ok(vm.new_string(&text).into())
}
