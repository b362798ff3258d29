//! The eight types.

pub mod duration;
pub mod instant;
pub mod plain_date;
pub mod plain_date_time;
pub mod plain_month_day;
pub mod plain_time;
pub mod plain_year_month;
pub mod zoned_date_time;

use std::cmp::Ordering;

use fanjet_runtime::{Args, JsResult, Object, Value, Vm};
use temporal_rs::TemporalResult;

use crate::arguments::string;
use crate::options::overflow;
use crate::output::Output;
use crate::{Kind, OrThrow, TemporalValue};

/// The three cases of ToTemporalDate and its likes. `options` are read after the item, before the result is checked.
pub trait Convert: Kind {
    /// The part of another `Temporal` object that is of this type.
    fn from_temporal(value: TemporalValue) -> Option<Self> {
        Self::exactly(value)
    }

    fn from_object(vm: &mut Vm, item: Object, options: Value) -> JsResult<Self>;

    fn from_string(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self>;

    /// Reads the options where they have no effect.
    fn check_options(vm: &mut Vm, options: Value) -> JsResult<()> {
        overflow(vm, options).map(drop)
    }
}

fn convert_with<T: Convert>(vm: &mut Vm, item: Value, options: Value) -> JsResult<T> {
    if let Some(converted) = TemporalValue::of(vm, item).and_then(T::from_temporal) {
        T::check_options(vm, options)?;
        return Ok(converted);
    }
    match item.as_object() {
        Some(object) => T::from_object(vm, object, options),
        None if item.is_string() => T::from_string(vm, item, options),
        None => Err(vm.value_error(item, &format!("cannot be converted to a {}", T::TAG))),
    }
}

/// An argument that stands for a `T`.
pub fn convert<T: Convert>(vm: &mut Vm, item: Value) -> JsResult<T> {
    convert_with(vm, item, Value::UNDEFINED)
}

fn convert_optional<T: Convert>(vm: &mut Vm, item: Value) -> JsResult<Option<T>> {
    item.defined().map(|item| convert(vm, item)).transpose()
}

/// Parses `item` as a `T`, or as a step to one. The error quotes it.
fn parse_as<T: Kind, P>(vm: &mut Vm, item: Value, parse: fn(&[u8]) -> TemporalResult<P>) -> JsResult<P> {
    parse(string(vm, item)?.as_bytes()).map_err(|error| {
        let quoted = vm.describe(item);
        let reason = error.into_message().trim_end_matches('.');
        let separator = if reason.is_empty() { "" } else { ": " };
        vm.range_error(format!("{quoted} is not a valid {}{separator}{reason}", T::TAG))
    })
}

/// [`Convert::from_string`], for a type whose options have no effect on a string.
fn parse_and_build<T: Convert, P>(
    vm: &mut Vm,
    item: Value,
    options: Value,
    parse: fn(&[u8]) -> TemporalResult<P>,
    build: fn(P) -> TemporalResult<T>,
) -> JsResult<T> {
    let parsed = parse_as::<T, P>(vm, item, parse)?;
    T::check_options(vm, options)?;
    build(parsed).or_throw(vm)
}

pub fn from<T: Convert>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    convert_with::<T>(vm, args.get(0), args.get(1))?.into_value(vm)
}

fn compare<T: Convert>(vm: &mut Vm, args: &Args, order: fn(&T, &T) -> Ordering) -> JsResult<Value> {
    let first = convert(vm, args.get(0))?;
    let second = convert(vm, args.get(1))?;
    order(&first, &second).into_value(vm)
}

pub fn value_of<T: Kind>(vm: &mut Vm, _: &Args) -> JsResult<Value> {
    Err(vm.type_error(format!("A {} has no primitive value: use compare(), equals() or toString()", T::TAG)))
}
