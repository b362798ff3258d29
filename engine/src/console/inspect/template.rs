//! The arguments of `console.log`, of which the first may be a template with `%s`, `%d` and so on.

use fanjet_runtime::{JsResult, Standard, Value, Vm};

use super::{Options, inspect};

/// How deep `%o` goes.
const DETAILED_DEPTH: f64 = 4.0;

/// Fills in the template, and adds the remaining values after spaces.
pub fn format_values(vm: &mut Vm, mut values: &[Value], options: &Options) -> JsResult<String> {
    let mut parts = Vec::new();
    if let [first, rest @ ..] = values
        && !rest.is_empty()
        && let Some(template) = first.as_string()
    {
        values = rest;
        parts.push(fill(vm, &template.to_string(), &mut values, options)?);
    }
    let mut size = 0;
    for &value in values {
        parts.push(value.as_string().map_or_else(|| inspect(vm, value, options), |text| Ok(text.to_string()))?);
        size += parts.last().map_or(0, String::len);
        vm.ensure_room(size)?;
    }
    Ok(parts.join(" "))
}

fn fill(vm: &mut Vm, template: &str, values: &mut &[Value], options: &Options) -> JsResult<String> {
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    while let Some(c) = characters.next() {
        let is_directive = |&next: &char| c == '%' && (next == '%' || !values.is_empty() && "sdifjoOc".contains(next));
        match characters.next_if(is_directive) {
            None | Some('%') => text.push(c),
            Some(directive) => {
                text += &substitute(vm, directive, values.split_off_first().copied().unwrap_or_default(), options)?;
                vm.ensure_room(text.len())?;
            }
        }
    }
    Ok(text)
}

fn substitute(vm: &mut Vm, directive: char, value: Value, options: &Options) -> JsResult<String> {
    let call = |vm: &mut Vm, function| Value::from(vm.standard(function)).call(vm, Value::UNDEFINED, &[value]);
    let converted = match directive {
        'c' => return Ok(String::new()),
        'o' => {
            let detailed = Options { show_hidden: true, show_proxy: true, depth: Some(DETAILED_DEPTH), ..*options };
            return inspect(vm, value, &detailed);
        }
        'O' => return inspect(vm, value, options),
        'j' => return json(vm, value),
        's' if value.is_callable() || has_custom_text(vm, value) => value.to_string(vm)?.into(),
        's' => value,
        'd' | 'i' if value.is_bigint() => value,
        _ if value.is_symbol() => Value::NAN,
        'd' => value.to_number(vm)?.into(),
        'i' => call(vm, Standard::ParseInt)?,
        _ => call(vm, Standard::ParseFloat)?,
    };
    let plain = Options { depth: Some(0.0), colors: false, compact: Options::default().compact, ..*options };
    converted.as_string().map_or_else(|| inspect(vm, converted, &plain), |text| Ok(text.to_string()))
}

fn json(vm: &mut Vm, value: Value) -> JsResult<String> {
    let json = Value::from(vm.standard(Standard::Json));
    match vm.attempt(|vm| json.invoke(vm, "stringify", &[value]))? {
        Ok(text) => Ok(text.to_string(vm)?.to_string()),
        Err(error) => {
            let message = error.as_object().and_then(|error| error.peek(vm, vm.names.message)?.as_string());
            let is_cycle = message.is_some_and(|message| message.to_string().starts_with("Converting circular"));
            if is_cycle { Ok("[Circular]".into()) } else { Err(vm.throw(error)) }
        }
    }
}

/// Whether `value` is an object with a conversion to text that a script wrote.
fn has_custom_text(vm: &mut Vm, value: Value) -> bool {
    let targets = std::iter::successors(value.as_object(), |object| Some(object.as_proxy()?.target_and_handler()?.0));
    let Some(object) = targets.last() else { return false };
    [vm.symbols.to_primitive, vm.names.to_string]
        .into_iter()
        .any(|key| object.peek(vm, key).and_then(Value::as_function).is_some_and(|method| method.cell().is_user_code()))
}
