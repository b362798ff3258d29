//! Colors for terminals: `inspect.styles` names one for each kind of text, and `inspect.colors` has their codes.

use std::borrow::Cow;

use fanjet_runtime::{Args, Builtin, JsResult, Object, PropertyFlags, Value, Vm};
use unicode_width::UnicodeWidthStr;

use super::Inspector;
use super::functions::{Settings, accessor};

const STYLES: [(&str, &str); 11] = [
    ("special", "cyan"),
    ("number", "yellow"),
    ("bigint", "yellow"),
    ("boolean", "yellow"),
    ("undefined", "grey"),
    ("null", "bold"),
    ("string", "green"),
    ("symbol", "green"),
    ("date", "magenta"),
    ("regexp", "red"),
    ("module", "underline"),
];

/// The codes of ECMA-48 that start and end each effect.
const EFFECTS: [(&str, i32, i32); 12] = [
    ("reset", 0, 0),
    ("bold", 1, 22),
    ("dim", 2, 22),
    ("italic", 3, 23),
    ("underline", 4, 24),
    ("blink", 5, 25),
    ("inverse", 7, 27),
    ("hidden", 8, 28),
    ("strikethrough", 9, 29),
    ("doubleunderline", 21, 24),
    ("framed", 51, 54),
    ("overlined", 53, 55),
];

/// In the order of their codes.
const HUES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

const ALIASES: [(&str, &str); 12] = [
    ("grey", "gray"),
    ("blackBright", "gray"),
    ("bgGrey", "bgGray"),
    ("bgBlackBright", "bgGray"),
    ("faint", "dim"),
    ("crossedout", "strikethrough"),
    ("strikeThrough", "strikethrough"),
    ("crossedOut", "strikethrough"),
    ("conceal", "hidden"),
    ("swapColors", "inverse"),
    ("swapcolors", "inverse"),
    ("doubleUnderline", "doubleunderline"),
];

static GET_ALIAS: Builtin = Builtin::new("get", 0, |vm, args| {
    let name = args.captured().to_key(vm)?;
    args.this.get(vm, name)
});
static SET_ALIAS: Builtin = Builtin::new("set", 1, |vm, args| {
    let name = args.captured().to_key(vm)?;
    args.this.put(vm, name, args.get(0), true).map(|()| Value::UNDEFINED)
});

static WITHOUT_COLOR: Builtin = Builtin::new("stylizeNoColor", 1, |_, args| Ok(args.get(0)));
static WITH_COLOR: Builtin = Builtin::new("stylizeWithColor", 2, stylize_with_color);

pub fn new_styles(vm: &mut Vm) -> Object {
    let styles = vm.new_object_with_prototype(None);
    for (style, color) in STYLES {
        let color = vm.atom(color);
        styles.insert(vm, style, color, PropertyFlags::DEFAULT);
    }
    styles
}

pub fn new_colors(vm: &mut Vm) -> JsResult<Object> {
    let colors = vm.new_object_with_prototype(None);
    let mut add = |name: &str, start: i32, end: i32| {
        let codes = vm.new_array_from(&[start.into(), end.into()]);
        colors.insert(vm, name, codes, PropertyFlags::DEFAULT);
    };
    for (name, start, end) in EFFECTS {
        add(name, start, end);
    }
    for (hue, index) in HUES.into_iter().zip(0..) {
        let bright = if hue == "black" { "gray".into() } else { format!("{hue}Bright") };
        for (name, start) in [(hue, 30 + index), (&bright, 90 + index)] {
            add(name, start, 39);
            add(&format!("bg{}{}", name[..1].to_uppercase(), &name[1..]), start + 10, 49);
        }
    }
    for (alias, name) in ALIASES {
        let name = vm.atom(name);
        let getter = vm.new_native_closure(&GET_ALIAS, name);
        let setter = vm.new_native_closure(&SET_ALIAS, name);
        colors.define_property(vm, alias, accessor(getter, setter, true))?;
    }
    Ok(colors)
}

fn stylize_with_color(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?.to_string();
    let style = args.get(1).to_string(vm)?.to_string();
    let text = colored(vm, text, &style)?;
    Ok(vm.new_string(&text).into())
}

fn colored(vm: &mut Vm, text: String, style: &str) -> JsResult<String> {
    let inspect = Settings::of(vm).inspect;
    let Some(color) = inspect.get(vm, "styles")?.get(vm, style)?.defined() else { return Ok(text) };
    if color.is_callable() {
        let text = vm.new_string(&text).into();
        return Ok(color.call(vm, Value::UNDEFINED, &[text])?.to_string(vm)?.to_string());
    }
    let color = color.to_key(vm)?;
    let Some(codes) = inspect.get(vm, "colors")?.get(vm, color)?.as_object() else { return Ok(text) };
    let start = codes.get_element(vm, 0)?.to_string(vm)?.to_string();
    let end = codes.get_element(vm, 1)?.to_string(vm)?;
    Ok(format!("\x1b[{start}m{text}\x1b[{end}m"))
}

impl Inspector {
    /// `text`, marked as being of the kind `style`.
    pub(super) fn paint(&self, vm: &mut Vm, text: impl Into<String>, style: &str) -> JsResult<String> {
        let text = text.into();
        if self.options.colors {
            colored(vm, text, style)
        } else if self.options.stylize.is_callable() {
            let arguments = [vm.new_string(&text).into(), vm.atom(style).into()];
            Ok(self.options.stylize.call(vm, Value::UNDEFINED, &arguments)?.to_string(vm)?.to_string())
        } else {
            Ok(text)
        }
    }

    /// [`Self::paint`], as a function for scripts.
    pub(super) fn stylize(&self, vm: &mut Vm) -> Value {
        match self.options.stylize {
            _ if self.options.colors => vm.new_builtin(&WITH_COLOR).into(),
            given if given.is_callable() => given,
            _ => vm.new_builtin(&WITHOUT_COLOR).into(),
        }
    }
}

pub fn without_colors(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once("\x1b[") else { return text.into() };
    let after_codes = rest.split("\x1b[").map(|part| {
        part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m').unwrap_or(part)
    });
    std::iter::once(first).chain(after_codes).collect()
}

/// How many columns of a terminal `text` takes.
pub fn visible_width(text: &str) -> usize {
    without_colors(text).width()
}
