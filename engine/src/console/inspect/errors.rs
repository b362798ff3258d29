//! Errors, which show their stack and what caused them.

use fanjet_runtime::{CellKind, JsResult, KeyList, Object, Standard, Value, Vm};

use super::class::{Class, prototypes, text_property};
use super::{Inspector, Options};

const FRAME: &str = "\n    at ";

/// Fewer frames than this are not left out for being the cause's too.
const MIN_SHARED_FRAMES: usize = 4;

/// How deep, and about how much, the report of an uncaught error shows of its properties.
const UNCAUGHT_DEPTH: f64 = 5.0;
const UNCAUGHT_BUDGET: usize = 64 << 10;

pub fn is_error(vm: &Vm, object: Object) -> bool {
    object.kind() == CellKind::Error
        || prototypes(vm, object).any(|prototype| vm.is_standard(prototype, Standard::ErrorPrototype))
}

/// An entry for each property of `thrown` that its name, message and stack do not show already.
pub fn properties_of_uncaught(vm: &mut Vm, thrown: Object) -> JsResult<Vec<String>> {
    let options = Options { depth: Some(UNCAUGHT_DEPTH), budget: UNCAUGHT_BUDGET, ..Options::default() };
    let mut inspector = Inspector::new(options);
    let mut keys = inspector.keys(vm, thrown, true)?;
    add_causes(vm, thrown, &mut keys)?;
    inspector.open.push(vm, thrown);
    inspector.depth = 1;
    let shown = [vm.names.name, vm.names.message, vm.names.stack];
    let mut entries = Vec::new();
    for key in keys.iter().filter(|key| !shown.contains(key)).take(options.max_array_length) {
        entries.extend(inspector.property(vm, thrown, thrown, key, false)?);
    }
    Ok(entries)
}

/// Lists the errors that led to `error`, although those properties are not enumerable.
fn add_causes(vm: &mut Vm, error: Object, keys: &mut KeyList) -> JsResult<()> {
    let is_suppression = prototypes(vm, error).any(|parent| vm.is_standard(parent, Standard::SuppressedErrorPrototype));
    let names: &[&str] = if is_suppression { &["cause", "error", "suppressed"] } else { &["cause", "errors"] };
    for &name in names {
        let key = vm.key(name);
        if !keys.iter().any(|listed| listed == key) && error.has_property(vm, key)? {
            keys.push(vm, key);
        }
    }
    Ok(())
}

/// Its `stack`, or else what `Error.prototype.toString` gives. A getter that throws counts as absent.
fn stack_of(vm: &mut Vm, error: Object) -> JsResult<String> {
    let mut text = |key: &str| Ok(vm.attempt(|vm| text_property(vm, error, key))?.unwrap_or_default());
    if let Some(stack) = text("stack")? {
        return Ok(stack);
    }
    let name = text("name")?.unwrap_or("Error".into());
    Ok(text("message")?.map_or(name.clone(), |message| format!("{name}: {message}")))
}

impl Inspector {
    /// The stack of `error`. It changes `keys` to the properties that add to that.
    pub(super) fn error(&self, vm: &mut Vm, error: Object, class: &Class, keys: &mut KeyList) -> JsResult<String> {
        let mut stack = stack_of(vm, error)?;
        if !self.options.show_hidden {
            *keys = without_repetitions(vm, error, keys, &stack);
        }
        add_causes(vm, error, keys)?;
        show_class(vm, error, class, &mut stack)?;
        // The message may quote another stack.
        let message = error.peek(vm, vm.names.message).and_then(Value::as_string).map(|message| message.to_string());
        let message_end = message.and_then(|message| Some(stack.find(&message)? + message.len())).unwrap_or(0);
        let Some(start) = stack[message_end..].find(FRAME).map(|offset| message_end + offset) else {
            return self.at_indent(vm, &format!("[{stack}]"));
        };
        let mut frames: Vec<String> = stack[start + 1..].split('\n').map(String::from).collect();
        if let Some(cause) = error.peek(vm, vm.names.cause).and_then(Value::as_object)
            && is_error(vm, cause)
        {
            let cause = stack_of(vm, cause)?;
            self.leave_out_shared(vm, &mut frames, &cause)?;
        }
        for frame in &mut frames {
            if frame.contains("(node:") || frame.contains("at node:") {
                *frame = self.paint(vm, &**frame, "undefined")?;
            }
        }
        self.at_indent(vm, &format!("{}\n{}", &stack[..start], frames.join("\n")))
    }

    /// Replaces the inside of the first long run of frames that `cause` has too.
    fn leave_out_shared(&self, vm: &mut Vm, frames: &mut Vec<String>, cause: &str) -> JsResult<()> {
        let others: Vec<&str> = cause.split('\n').collect();
        for start in 0..frames.len() {
            vm.poll()?;
            let Some(other_start) = others.iter().position(|&other| other == frames[start]) else { continue };
            let shared =
                frames[start..].iter().zip(&others[other_start..]).take_while(|(own, other)| own == other).count();
            if shared >= MIN_SHARED_FRAMES {
                let remark = format!("    ... {} lines matching cause stack trace ...", shared - 2);
                frames.splice(start + 1..start + shared - 1, [self.paint(vm, remark, "undefined")?]);
                break;
            }
        }
        Ok(())
    }
}

/// `keys`, without the properties that only say again what the stack does.
fn without_repetitions(vm: &mut Vm, error: Object, keys: &KeyList, stack: &str) -> KeyList {
    let mut kept = KeyList::default();
    for key in keys.iter() {
        let is_repetition = [vm.names.name, vm.names.message, vm.names.stack].contains(&key)
            && error.peek(vm, key).and_then(Value::as_string).is_some_and(|text| stack.contains(&text.to_string()));
        if !is_repetition {
            kept.push(vm, key);
        }
    }
    kept
}

/// A subclass that sets no name of its own is still shown by its class.
fn show_class(vm: &mut Vm, error: Object, class: &Class, stack: &mut String) -> JsResult<()> {
    let name = vm.attempt(|vm| text_property(vm, error, vm.names.name))?.unwrap_or_default().unwrap_or("Error".into());
    let starts_with_name =
        stack.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    if starts_with_name && name.ends_with("Error") {
        let heading = class.heading(None);
        let improved = if heading.contains(&name) { heading } else { format!("{heading} [{name}]") };
        stack.replace_range(..name.len(), &improved);
    }
    Ok(())
}
