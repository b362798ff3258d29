//! `inspect`, `format` and `formatWithOptions` as scripts see them, with the settings that hang off the first.

use fanjet_runtime::{
    Args, Builtin, ErrorType, Function, IntegrityLevel, JsResult, Object, PropertyDescriptor, PropertyFlags, Trace,
    Value, Vm,
};

use super::{Options, colors, custom, format_values};

static INSPECT: Builtin = Builtin::new("inspect", 2, inspect);
static FORMAT: Builtin = Builtin::new("format", 0, |vm, args| format(vm, Value::UNDEFINED, args.values));
static FORMAT_WITH_OPTIONS: Builtin = Builtin::new("formatWithOptions", 1, |vm, args| {
    let options = require_options(vm, args.get(0), "inspectOptions")?;
    format(vm, options.into(), args.rest(1))
});
static GET_DEFAULTS: Builtin = Builtin::new("get", 0, |vm, _| Ok(Settings::of(vm).defaults.into()));
static SET_DEFAULTS: Builtin = Builtin::new("set", 1, |vm, args| {
    let defaults = Settings::of(vm).defaults;
    let options = require_options(vm, args.get(0), "options")?;
    options.for_each_enumerable(vm, |_| true, |vm, key, value| defaults.set(vm, key, value))?;
    Ok(Value::UNDEFINED)
});

/// A realm has them once a script can reach `inspect`, or text needs colors.
#[derive(Clone, Copy, Trace)]
pub struct Settings {
    pub inspect: Function,
    pub defaults: Object,
}

impl Settings {
    pub fn of(vm: &mut Vm) -> Self {
        *vm.realm_state(|vm| Self::new(vm).expect("new objects take new properties")).data(vm)
    }

    pub fn if_made(vm: &Vm) -> Option<Self> {
        vm.realm_state_if_made().map(|settings| *settings.data(vm))
    }

    fn new(vm: &mut Vm) -> JsResult<Self> {
        let defaults = vm.new_object();
        Options::default().write_to(vm, defaults)?;
        defaults.set_integrity_level(vm, IntegrityLevel::Sealed)?;

        let inspect = vm.new_builtin(&INSPECT);
        let symbol = custom::symbol(vm);
        inspect.create_data_property(vm, "custom", symbol)?;
        let getter = vm.new_builtin(&GET_DEFAULTS);
        let setter = vm.new_builtin(&SET_DEFAULTS);
        inspect.define_property(vm, "defaultOptions", accessor(getter, setter, false))?;
        let colors = colors::new_colors(vm)?;
        inspect.create_data_property(vm, "colors", colors)?;
        let styles = colors::new_styles(vm);
        inspect.create_data_property(vm, "styles", styles)?;
        Ok(Self { inspect, defaults })
    }
}

pub fn accessor(getter: Function, setter: Function, configurable: bool) -> PropertyDescriptor {
    PropertyDescriptor {
        get: Some(getter.into()),
        set: Some(setter.into()),
        configurable: Some(configurable),
        ..PropertyDescriptor::default()
    }
}

/// An object with the three functions.
pub fn new_functions(vm: &mut Vm) -> Object {
    let functions = vm.new_object();
    for builtin in [&FORMAT, &FORMAT_WITH_OPTIONS] {
        let function = vm.new_builtin(builtin);
        functions.insert(vm, builtin.name, function, PropertyFlags::DEFAULT);
    }
    let inspect = Settings::of(vm).inspect;
    functions.insert(vm, INSPECT.name, inspect, PropertyFlags::DEFAULT);
    functions
}

/// `inspect(value, options)`, or `inspect(value, showHidden, depth, colors)`.
fn inspect(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut options = Options::current(vm)?;
    for (index, name) in [(2, "depth"), (3, "colors")] {
        if let Some(value) = args.get(index).defined() {
            options.set(vm, name, value)?;
        }
    }
    options.show_hidden = args.get(1).as_boolean().unwrap_or(options.show_hidden);
    let options = options.with(vm, args.get(1))?;
    let text = super::inspect(vm, args.get(0), &options)?;
    new_text(vm, &text)
}

fn format(vm: &mut Vm, options: Value, values: &[Value]) -> JsResult<Value> {
    if let &[only] = values
        && only.is_string()
    {
        return Ok(only);
    }
    let options = Options::current(vm)?.with(vm, options)?;
    let text = format_values(vm, values, &options)?;
    new_text(vm, &text)
}

fn new_text(vm: &mut Vm, text: &str) -> JsResult<Value> {
    vm.check_string_length(text.len())?;
    Ok(vm.new_string(text).into())
}

fn require_options(vm: &mut Vm, value: Value, name: &str) -> JsResult<Object> {
    value.as_object().ok_or_else(|| {
        let message = format!("The \"{name}\" argument must be of type object. Received {}", vm.describe(value));
        let error = vm.new_error(ErrorType::Type, &message);
        let code = vm.atom("ERR_INVALID_ARG_TYPE");
        error.insert(vm, "code", code, PropertyFlags::DEFAULT);
        vm.throw(error)
    })
}
