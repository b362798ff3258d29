//! Equality, ordering and `instanceof` (7.2, 13.10).

use std::cmp::Ordering;

use fanjet_bytecode::CompareOp;

use super::{Hint, string_to_bigint};
use crate::{Intrinsic, JsResult, Value, Vm};

/// Any comparison operator.
pub fn compare(vm: &mut Vm, op: CompareOp, left: Value, right: Value) -> JsResult<bool> {
    let accepts = match op {
        CompareOp::Equal => return left.loosely_equals(vm, right),
        CompareOp::StrictEqual => return Ok(left.strictly_equals(vm, right)),
        CompareOp::Less => Ordering::is_lt,
        CompareOp::LessEqual => Ordering::is_le,
        CompareOp::Greater => Ordering::is_gt,
        CompareOp::GreaterEqual => Ordering::is_ge,
    };
    let left = left.to_primitive(vm, Hint::Number)?;
    let right = right.to_primitive(vm, Hint::Number)?;
    Ok(order_primitives(vm, left, right)?.is_some_and(accepts))
}

/// IsLessThan (7.2.12), from step 3.
fn order_primitives(vm: &mut Vm, left: Value, right: Value) -> JsResult<Option<Ordering>> {
    if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        return Ok(Some(left.compare(vm, right)));
    }
    Ok(match (left.as_bigint(), right.as_bigint()) {
        (None, None) => left.to_number(vm)?.partial_cmp(&right.to_number(vm)?),
        (Some(left), Some(right)) => Some(left.compare(right)),
        (Some(left), None) => order_bigint(vm, left, right)?,
        (None, Some(right)) => order_bigint(vm, right, left)?.map(Ordering::reverse),
    })
}

fn order_bigint(vm: &mut Vm, left: crate::BigInt, right: Value) -> JsResult<Option<Ordering>> {
    if let Some(string) = right.as_string() {
        return Ok(string_to_bigint(vm, string)?.map(|right| left.to_integer().cmp(&right)));
    }
    Ok(left.compare_with_number(right.to_number(vm)?))
}

impl Value {
    /// IsStrictlyEqual (7.2.14)
    #[inline]
    pub fn strictly_equals(self, vm: &mut Vm, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left == right,
            _ => self.same_non_number(vm, other),
        }
    }

    #[inline]
    fn same_non_number(self, vm: &mut Vm, other: Self) -> bool {
        if self == other {
            return true;
        }
        match (self.as_string(), other.as_string()) {
            (Some(left), Some(right)) => left.equals(vm, right),
            _ => self.as_bigint().zip(other.as_bigint()).is_some_and(|(left, right)| left.equals(right)),
        }
    }

    /// SameValueZero (7.2.10)
    #[inline]
    pub fn same_value_zero(self, vm: &mut Vm, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left == right || (left.is_nan() && right.is_nan()),
            _ => self.same_non_number(vm, other),
        }
    }

    /// SameValue (7.2.9)
    #[inline]
    pub fn same_value(self, vm: &mut Vm, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left.to_bits() == right.to_bits() || (left.is_nan() && right.is_nan()),
            _ => self.same_non_number(vm, other),
        }
    }

    /// IsLooselyEqual (7.2.13)
    pub fn loosely_equals(self, vm: &mut Vm, other: Self) -> JsResult<bool> {
        if self.is_nullish() || other.is_nullish() {
            return Ok(self.is_nullish() && other.is_nullish());
        }
        if self.is_object() && other.is_object() {
            return Ok(self == other);
        }
        if self.is_object() || other.is_object() {
            let left = self.to_primitive(vm, Hint::Default)?;
            let right = other.to_primitive(vm, Hint::Default)?;
            return left.loosely_equals(vm, right);
        }
        if self.is_symbol() || other.is_symbol() || (self.is_string() && other.is_string()) {
            return Ok(self.same_non_number(vm, other));
        }
        Ok(order_primitives(vm, self, other)? == Some(Ordering::Equal))
    }

    /// InstanceofOperator (13.10.2)
    pub fn instance_of(self, vm: &mut Vm, target: Self) -> JsResult<bool> {
        if !target.is_object() {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        let method = vm.get_cached(target, vm.symbols.has_instance)?;
        match method.as_function().and_then(|method| method.intrinsic()) {
            Some(Intrinsic::FunctionHasInstance) => target.ordinary_has_instance(vm, self),
            _ if !method.is_nullish() => Ok(method.call(vm, target, &[self])?.to_boolean()),
            _ if target.is_callable() => target.ordinary_has_instance(vm, self),
            _ => Err(vm.type_error("Right-hand side of 'instanceof' is not callable")),
        }
    }

    /// OrdinaryHasInstance (7.3.21), with this value as the constructor.
    pub fn ordinary_has_instance(self, vm: &mut Vm, value: Self) -> JsResult<bool> {
        let Some(constructor) = self.as_function() else { return Ok(false) };
        if let Some((target, ..)) = constructor.bound_parts() {
            vm.check_stack()?;
            return value.instance_of(vm, target.into());
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        let prototype = constructor.prototype_in_place().map_or_else(|| constructor.get(vm, vm.names.prototype), Ok)?;
        match prototype.as_object() {
            Some(prototype) => object.inherits_from(vm, prototype),
            None => Err(vm.value_error(self, "has a prototype that is not an object, in an 'instanceof' check")),
        }
    }
}
