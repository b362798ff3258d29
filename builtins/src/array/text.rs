//! The methods that turn an array into a string.

use fanjet_runtime::{Args, Backup, JsResult, JsString, Object, Standard, StringBuilder, Trace, Value, Vm};

use super::ArrayLike;
use crate::locale::element_text;

/// The objects being joined. One that contains itself reads as empty there, as in every other engine.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
struct Joining(Vec<Object>);

fn join_with(
    vm: &mut Vm,
    this: ArrayLike,
    separator: JsString,
    text: impl Fn(&mut Vm, Value) -> JsResult<JsString>,
) -> JsResult<Value> {
    let joining = vm.realm_state(|_| Joining(Vec::new()));
    if joining.data(vm).0.contains(&this.object) {
        return Ok(vm.empty_string().into());
    }
    vm.check_string_length((this.length.saturating_sub(1) as usize).saturating_mul(separator.len()))?;
    joining.data_mut(vm).0.push(this.object);
    let mut joined = StringBuilder::new();
    let outcome = (0..this.length).try_for_each(|index| {
        if index > 0 && !separator.is_empty() {
            joined.push_string(vm, separator)?;
        }
        let element = this.get(vm, index)?;
        if element.is_nullish() {
            return Ok(());
        }
        let text = text(vm, element)?;
        joined.push_string(vm, text)
    });
    joining.data_mut(vm).0.pop();
    outcome?;
    joined.finish(vm).map(Value::from)
}

/// 23.1.3.18
pub fn join(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let comma = vm.unit_string(b','.into());
    let separator = args.get(0).defined().map_or(Ok(comma), |separator| separator.to_string(vm))?;
    // Converting the separator may have changed the length.
    if let Some(array) = this.object.as_array()
        && u64::from(array.len()) == this.length
        && let Some(joined) = array.join_strings(vm, separator)?
    {
        return Ok(joined.into());
    }
    join_with(vm, this, separator, |vm, element| element.to_string(vm))
}

/// 23.1.3.32
pub fn to_locale_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = ArrayLike::this(vm, args)?;
    let comma = vm.unit_string(b','.into());
    join_with(vm, this, comma, |vm, element| element_text(vm, element, args))
}

/// 23.1.3.36
pub fn to_string(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let this = args.this.to_object(vm)?;
    let join = this.get(vm, vm.names.join)?;
    if join.is_callable() { join } else { vm.standard(Standard::ObjectToString).into() }.call(vm, this, &[])
}
