//! The arguments of `console.log`, of which the first may be a template with `%s`, `%d` and so on.

use fanjet_runtime::{JsResult, Standard, Value, Vm};

use super::{DEFAULT_DEPTH, inspect};

/// How deep `%o` goes.
const DETAILED_DEPTH: isize = 4;

/// Fills in the template, and adds the remaining values after spaces.
pub fn format_values(vm: &mut Vm, mut values: &[Value]) -> JsResult<String> {
    let mut parts = Vec::new();
    if let [first, rest @ ..] = values
        && !rest.is_empty()
        && let Some(template) = first.as_string()
    {
        values = rest;
        parts.push(fill(vm, &template.to_string(), &mut values)?);
    }
    let mut size = 0;
    for &value in values {
        parts.push(value.as_string().map_or_else(|| inspect(vm, value, DEFAULT_DEPTH), |text| Ok(text.to_string()))?);
        size += parts.last().map_or(0, String::len);
        vm.ensure_room(size)?;
    }
    Ok(parts.join(" "))
}

fn fill(vm: &mut Vm, template: &str, values: &mut &[Value]) -> JsResult<String> {
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    while let Some(c) = characters.next() {
        let is_directive = |&next: &char| c == '%' && (next == '%' || !values.is_empty() && "sdifjoOc".contains(next));
        match characters.next_if(is_directive) {
            None | Some('%') => text.push(c),
            Some(directive) => {
                text += &substitute(vm, directive, values.split_off_first().copied().unwrap_or_default())?;
                vm.ensure_room(text.len())?;
            }
        }
    }
    Ok(text)
}

fn substitute(vm: &mut Vm, directive: char, value: Value) -> JsResult<String> {
    let call = |vm: &mut Vm, function| Value::from(vm.standard(function)).call(vm, Value::UNDEFINED, &[value]);
    let converted = match directive {
        'c' => return Ok(String::new()),
        'o' => return inspect(vm, value, DETAILED_DEPTH),
        'O' => return inspect(vm, value, DEFAULT_DEPTH),
        'j' => Value::from(vm.standard(Standard::Json)).invoke(vm, "stringify", &[value])?,
        's' if value.is_callable() || has_custom_text(vm, value) => value.to_string(vm)?.into(),
        's' => value,
        'd' | 'i' if value.is_bigint() => value,
        _ if value.is_symbol() => Value::NAN,
        'd' => value.to_number(vm)?.into(),
        'i' => call(vm, Standard::ParseInt)?,
        _ => call(vm, Standard::ParseFloat)?,
    };
    converted.as_string().map_or_else(|| inspect(vm, converted, 0), |text| Ok(text.to_string()))
}

/// Whether `value` is an object with a `toString` method that a script wrote.
fn has_custom_text(vm: &mut Vm, value: Value) -> bool {
    let method = value.as_object().and_then(|object| object.peek(vm, vm.names.to_string)).and_then(Value::as_function);
    method.is_some_and(|method| method.code().is_some() && !method.is_self_hosted())
}
