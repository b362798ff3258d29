//! `TextEncoder` and `TextDecoder` (the Encoding standard).

use encoding_rs::{Decoder, DecoderResult, Encoding};
use fanjet::{Bytes, Class, Coerced, Engine, Error, Function, Invocation, Kind, Result, Utf16};
use serde::Serialize;
use serde_json::json;

use crate::arguments::{mismatch, optional_string, options, type_error};

/// Text of up to this many code units is decoded without asking whether the heap has room.
const SHORT_TEXT: usize = 4096;

pub fn install(engine: &mut Engine) -> Result<()> {
    engine.register_class(&encoder_class())?;
    engine.register_class(&decoder_class())
}

struct TextEncoder;

fn encoder_class() -> Class<TextEncoder> {
    Class::new("TextEncoder")
        .web_interface()
        .constructor(|| Ok(TextEncoder))
        .getter_function(Function::variadic("encoding", |call| call.receiver::<TextEncoder>().map(|_| "utf-8")))
        .method_function(Function::variadic("encode", |call| Ok(Bytes(text_to_encode(call)?.into_bytes()))))
        .method_function(Function::variadic("encodeInto", encode_into).with_length(2))
}

/// The first argument, with U+FFFD for each lone surrogate.
fn text_to_encode(call: &mut Invocation<'_>) -> Result<String> {
    call.receiver::<TextEncoder>()?;
    Ok(optional_string(call, 0)?.unwrap_or_default())
}

#[derive(Serialize)]
struct Progress {
    /// Code units.
    read: usize,
    /// Bytes.
    written: usize,
}

fn encode_into(call: &mut Invocation<'_>) -> Result<Progress> {
    let text = text_to_encode(call)?;
    let is_uint8_array = call.argument::<Kind>(1)? == Kind::Uint8Array;
    let target = match call.argument_bytes(1) {
        Some(target) if is_uint8_array => target,
        _ => return Err(mismatch(call, 1, "a Uint8Array")),
    };
    let fitting = &text[..text.floor_char_boundary(target.len())];
    target[..fitting.len()].copy_from_slice(fitting.as_bytes());
    Ok(Progress { read: fitting.encode_utf16().count(), written: fitting.len() })
}

#[derive(Clone, Copy)]
struct Settings {
    encoding: &'static Encoding,
    fatal: bool,
    ignore_bom: bool,
}

impl Settings {
    fn of_receiver(call: &mut Invocation<'_>) -> Result<Self> {
        Ok(call.receiver::<TextDecoder>()?.settings)
    }

    fn new_decoder(self) -> Decoder {
        if self.ignore_bom {
            self.encoding.new_decoder_without_bom_handling()
        } else {
            self.encoding.new_decoder_with_bom_removal()
        }
    }
}

/// It changes only while it decodes a stream, so the requests of a sealed engine can share one.
struct TextDecoder {
    settings: Settings,
    /// Present in the middle of a stream.
    unfinished: Option<Decoder>,
}

fn decoder_class() -> Class<TextDecoder> {
    let encoding = |call: &mut Invocation<'_>| Ok(Settings::of_receiver(call)?.encoding.name().to_ascii_lowercase());
    Class::new("TextDecoder")
        .web_interface()
        .variadic_constructor(new_decoder)
        .getter_function(Function::variadic("encoding", encoding))
        .getter_function(Function::variadic("fatal", |call| Ok(Settings::of_receiver(call)?.fatal)))
        .getter_function(Function::variadic("ignoreBOM", |call| Ok(Settings::of_receiver(call)?.ignore_bom)))
        .method_function(Function::variadic("decode", decode))
}

/// The boolean option `name` of the second argument.
fn flag(call: &mut Invocation<'_>, name: &str) -> Result<bool> {
    let Some(options) = options(call, 1)? else { return Ok(false) };
    Ok(call.get::<Coerced<bool>>(&options, name)?.0)
}

fn new_decoder(call: &mut Invocation<'_>) -> Result<TextDecoder> {
    let encoding = match optional_string(call, 0)? {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            let error = Error::named("RangeError", format!("The \"{label}\" encoding is not supported"));
            call.error_with(error, json!({ "code": "ERR_ENCODING_NOT_SUPPORTED" }))
        })?,
        None => encoding_rs::UTF_8,
    };
    let fatal = flag(call, "fatal")?;
    let ignore_bom = flag(call, "ignoreBOM")?;
    Ok(TextDecoder { settings: Settings { encoding, fatal, ignore_bom }, unfinished: None })
}

fn decode(call: &mut Invocation<'_>) -> Result<Utf16> {
    let settings = Settings::of_receiver(call)?;
    let is_last = !flag(call, "stream")?;
    let mut decoder = settings.new_decoder();
    // Asking first keeps a sealed engine from counting every call as a change.
    if call.receiver::<TextDecoder>()?.unfinished.is_some()
        && let Some(unfinished) = call.receiver_mut::<TextDecoder>()?.unfinished.take()
    {
        decoder = unfinished;
    }
    let is_absent = call.argument::<Kind>(0)? == Kind::Undefined;
    let byte_count = match call.argument_bytes(0) {
        Some(bytes) => bytes.len(),
        None if is_absent => 0,
        None => return Err(mismatch(call, 0, "an ArrayBuffer or a view of one")),
    };

    let length = decoder.max_utf16_buffer_length(byte_count).ok_or("The data is too long")?;
    if length > SHORT_TEXT {
        call.ensure_room(length * size_of::<u16>())?;
    }
    let mut units = vec![0; length];
    let bytes = call.argument_bytes(0).unwrap_or_default();
    let written = if settings.fatal {
        let (result, _, written) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_last);
        if result != DecoderResult::InputEmpty {
            let error = type_error(format!("The data is not valid {}", settings.encoding.name()));
            return Err(call.error_with(error, json!({ "code": "ERR_ENCODING_INVALID_ENCODED_DATA" })));
        }
        written
    } else {
        decoder.decode_to_utf16(bytes, &mut units, is_last).2
    };
    units.truncate(written);

    if !is_last {
        call.receiver_mut::<TextDecoder>()?.unfinished = Some(decoder);
    }
    Ok(Utf16(units))
}
