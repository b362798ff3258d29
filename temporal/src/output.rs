//! The results and errors of temporal_rs, as a script gets them.

use std::cmp::Ordering;

use fanjet_runtime::{ErrorType, JsResult, Value, Vm};
use temporal_rs::error::ErrorKind;
use temporal_rs::primitive::FiniteF64;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{MonthCode, TemporalResult, TinyAsciiStr};

use crate::slots::{Kind, new_object};

/// Turns an error of temporal_rs into an exception.
pub trait OrThrow<T> {
    /// The result, or else the error thrown as a `TypeError` or `RangeError`.
    fn or_throw(self, vm: &mut Vm) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T> {
        self.map_err(|error| {
            // The crate's own assertions fail only for values at the ends of the range.
            let error_type = if error.kind() == ErrorKind::Type { ErrorType::Type } else { ErrorType::Range };
            let message = error.into_message().trim_end_matches('.');
            vm.throw_error(error_type, if message.is_empty() { "Invalid argument for Temporal" } else { message })
        })
    }
}

/// What a method can return.
pub trait Output {
    fn into_value(self, vm: &mut Vm) -> JsResult<Value>;
}

impl<T: Kind> Output for T {
    fn into_value(self, vm: &mut Vm) -> JsResult<Value> {
        new_object(vm, self, Value::UNDEFINED).map(Value::from)
    }
}

impl<T: Output> Output for TemporalResult<T> {
    fn into_value(self, vm: &mut Vm) -> JsResult<Value> {
        self.or_throw(vm)?.into_value(vm)
    }
}

impl<T: Output> Output for Option<T> {
    fn into_value(self, vm: &mut Vm) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |output| output.into_value(vm))
    }
}

macro_rules! outputs {
    ($($($type:ty),+ => |$vm:pat_param, $output:ident| $value:expr;)*) => {$($(
        impl Output for $type {
            fn into_value(self, $vm: &mut Vm) -> JsResult<Value> {
                let $output = self;
                Ok(Value::from($value))
            }
        }
    )+)*};
}

outputs! {
    Value, bool, i32, i64, f64 => |_, value| value;
    u8, u16, Ordering => |_, small| small as i32;
    i128 => |_, integer| integer as f64;
    FiniteF64 => |_, number| number.as_inner();
    &str => |vm, text| vm.new_string(text);
    String, MonthCode, TinyAsciiStr<16> => |vm, text| vm.new_string(text.as_str());
    &EpochNanoseconds => |vm, time| vm.new_bigint(time.as_i128());
}
