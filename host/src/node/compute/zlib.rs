//! Compression and decompression, a bounded step at a time. The callers have checked the settings.

use brotli::enc::StandardAlloc;
use brotli::enc::encode::{BrotliEncoderOperation, BrotliEncoderStateStruct};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState};
use fanjet::{Bytes, Invocation, Opaque, Result, Scope, Value};
use serde::Serialize;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

use super::buffer::bytes_of;
use crate::library::Exports;

const Z_NEED_DICT: i32 = 2;
const Z_STREAM_ERROR: i32 = -2;
const Z_DATA_ERROR: i32 = -3;

enum Codec {
    Deflate(Box<Deflate>),
    /// The dictionary is for when the data asks for one.
    Inflate(Box<Inflate>, Vec<u8>),
    BrotliEncode(Box<BrotliEncoderStateStruct<StandardAlloc>>),
    BrotliDecode(Box<BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>>),
    Closed,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    read: usize,
    written: usize,
    is_ended: bool,
    /// The library's number for what went wrong, and a message.
    failure: Option<(i32, &'static str)>,
}

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.variadic("deflater", |call| new_deflater(call).map(Opaque))?;
    exports.variadic("inflater", |call| new_inflater(call).map(Opaque))?;
    exports.variadic("brotliEncoder", |call| new_brotli_encoder(call).map(Opaque))?;
    exports.function("brotliDecoder", || {
        let allocator = StandardAlloc::default();
        Ok(Opaque(Codec::BrotliDecode(Box::new(BrotliState::new_strict(allocator, allocator, allocator)))))
    })?;
    exports.variadic("step", step)?;
    exports.function("setLevel", |scope: &mut Scope, codec: Value, level: i32| match scope.instance(&codec)? {
        Codec::Deflate(deflater) => Ok(deflater.set_level(level) == Ok(Status::Ok)),
        _ => Ok(true),
    })?;
    exports.function("close", |scope: &mut Scope, codec: Value| {
        scope.instance(&codec).map(|codec| *codec = Codec::Closed)
    })?;
    exports.variadic("crc32", |call| Ok(zlib_rs::crc32::crc32(call.argument(1)?, bytes_of(call, 0))))
}

/// `deflater(windowBits, dictionary, level, memLevel, strategy)`. As in zlib, `windowBits` also tells the format.
fn new_deflater(call: &mut Invocation<'_>) -> Result<Codec> {
    let mut deflater = Deflate::new_with_config(DeflateConfig {
        window_bits: call.argument(0)?,
        level: call.argument(2)?,
        mem_level: call.argument(3)?,
        strategy: call.argument::<i32>(4)?.try_into().map_err(|()| "There is no such strategy")?,
        ..DeflateConfig::default()
    });
    let dictionary = bytes_of(call, 1);
    if !dictionary.is_empty() {
        deflater.set_dictionary(dictionary).map_err(|_| "Failed to set dictionary")?;
    }
    Ok(Codec::Deflate(Box::new(deflater)))
}

/// `inflater(windowBits, dictionary)`
fn new_inflater(call: &mut Invocation<'_>) -> Result<Codec> {
    let window_bits: i8 = call.argument(0)?;
    let has_header = window_bits > 0;
    let mut inflater = Inflate::new(has_header, window_bits.unsigned_abs());
    let dictionary = bytes_of(call, 1).to_vec();
    if !has_header && !dictionary.is_empty() {
        inflater.set_dictionary(&dictionary).map_err(|_| "Failed to set dictionary")?;
    }
    Ok(Codec::Inflate(Box::new(inflater), dictionary))
}

/// The arguments are the first of Brotli's parameters in their order, each undefined for its default.
fn new_brotli_encoder(call: &mut Invocation<'_>) -> Result<Codec> {
    use brotli::enc::encode::BrotliEncoderParameter as Parameter;
    let parameters = [
        Parameter::BROTLI_PARAM_MODE,
        Parameter::BROTLI_PARAM_QUALITY,
        Parameter::BROTLI_PARAM_LGWIN,
        Parameter::BROTLI_PARAM_LGBLOCK,
        Parameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
        Parameter::BROTLI_PARAM_SIZE_HINT,
    ];
    let mut encoder = Box::new(BrotliEncoderStateStruct::new(StandardAlloc::default()));
    for (index, parameter) in parameters.into_iter().enumerate() {
        if let Some(value) = call.argument::<Option<u32>>(index)?
            && !encoder.set_parameter(parameter, value)
        {
            return Err("Initialization failed".into());
        }
    }
    Ok(Codec::BrotliEncode(encoder))
}

/// `step(codec, flush, input, output)`. The two views are short, since both are copied.
fn step(call: &mut Invocation<'_>) -> Result<Progress> {
    let codec: Value = call.argument(0)?;
    let flush: i32 = call.argument(1)?;
    let Bytes(input) = call.argument(2)?;
    let mut output = vec![0; bytes_of(call, 3).len()];
    let progress = match call.instance(&codec)? {
        Codec::Deflate(deflater) => deflate(deflater, flush, &input, &mut output),
        Codec::Inflate(inflater, dictionary) => inflate(inflater, dictionary, &input, &mut output),
        Codec::BrotliEncode(encoder) => encode_brotli(encoder, flush, &input, &mut output),
        Codec::BrotliDecode(decoder) => decode_brotli(decoder, &input, &mut output),
        Codec::Closed => return Err("zlib binding closed".into()),
    };
    if let Some(target) = bytes_of(call, 3).get_mut(..progress.written) {
        target.copy_from_slice(&output[..progress.written]);
    }
    Ok(progress)
}

fn deflate(deflater: &mut Deflate, flush: i32, input: &[u8], output: &mut [u8]) -> Progress {
    let read_before = deflater.total_in();
    let written_before = deflater.total_out();
    let outcome = deflater.compress(input, output, DeflateFlush::try_from(flush).unwrap_or_default());
    Progress {
        read: (deflater.total_in() - read_before) as usize,
        written: (deflater.total_out() - written_before) as usize,
        is_ended: outcome == Ok(Status::StreamEnd),
        failure: outcome.err().map(|error| (error as i32, error.as_str())),
    }
}

fn inflate(inflater: &mut Inflate, dictionary: &[u8], input: &[u8], output: &mut [u8]) -> Progress {
    let read_before = inflater.total_in();
    let written_before = inflater.total_out();
    let outcome = inflater.decompress(input, output, InflateFlush::NoFlush);
    let failure = match outcome {
        Ok(_) => None,
        Err(InflateError::NeedDict { .. }) if dictionary.is_empty() => Some((Z_NEED_DICT, "Missing dictionary")),
        Err(InflateError::NeedDict { .. }) => {
            inflater.set_dictionary(dictionary).err().map(|_| (Z_NEED_DICT, "Bad dictionary"))
        }
        Err(error @ InflateError::DataError) => {
            Some((Z_DATA_ERROR, inflater.error_message().unwrap_or(error.as_str())))
        }
        Err(error) => Some((Z_STREAM_ERROR, error.as_str())),
    };
    Progress {
        read: (inflater.total_in() - read_before) as usize,
        written: (inflater.total_out() - written_before) as usize,
        is_ended: outcome == Ok(Status::StreamEnd),
        failure,
    }
}

fn encode_brotli(
    encoder: &mut BrotliEncoderStateStruct<StandardAlloc>,
    flush: i32,
    input: &[u8],
    output: &mut [u8],
) -> Progress {
    let operation = match flush {
        1 => BrotliEncoderOperation::BROTLI_OPERATION_FLUSH,
        2 => BrotliEncoderOperation::BROTLI_OPERATION_FINISH,
        _ => BrotliEncoderOperation::BROTLI_OPERATION_PROCESS,
    };
    let mut progress = Progress::default();
    let succeeded = encoder.compress_stream(
        operation,
        &mut input.len(),
        input,
        &mut progress.read,
        &mut output.len(),
        output,
        &mut progress.written,
        &mut None,
        &mut |_, _, _, _| (),
    );
    let failure = (!succeeded).then_some((Z_STREAM_ERROR, "Compression failed"));
    Progress { is_ended: encoder.is_finished(), failure, ..progress }
}

fn decode_brotli(
    decoder: &mut BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>,
    input: &[u8],
    output: &mut [u8],
) -> Progress {
    let mut progress = Progress::default();
    let Progress { read, written, .. } = &mut progress;
    match BrotliDecompressStream(&mut input.len(), read, input, &mut output.len(), written, output, &mut 0, decoder) {
        BrotliResult::ResultSuccess => progress.is_ended = true,
        BrotliResult::ResultFailure => progress.failure = Some((decoder.error_code as i32, "Decompression failed")),
        BrotliResult::NeedsMoreInput | BrotliResult::NeedsMoreOutput => {}
    }
    progress
}
