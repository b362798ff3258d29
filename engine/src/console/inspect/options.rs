//! The options of `util.inspect`.

use fanjet_runtime::{JsResult, Object, Value, Vm};

use super::functions::Settings;

/// How entries share lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Compact {
    /// `true`: brackets share the lines of the entries.
    Tight,
    /// Objects with fewer levels than this inside them may go on one line. `false` is zero.
    Levels(usize),
}

/// It holds values, so it stays on the stack.
#[derive(Clone, Copy)]
pub struct Options {
    pub show_hidden: bool,
    /// How many levels below the top one are shown. `null` is none, and sets no limit.
    pub depth: Option<f64>,
    pub colors: bool,
    pub custom_inspect: bool,
    pub show_proxy: bool,
    pub max_array_length: usize,
    pub max_string_length: usize,
    pub break_length: usize,
    pub compact: Compact,
    /// A flag, or a function that compares.
    pub sorted: Value,
    /// A flag, `"get"` or `"set"`.
    pub getters: Value,
    pub numeric_separator: bool,
    /// A function that marks up text, unless there are colors.
    pub stylize: Value,
    /// The script's own options, which custom methods get too.
    pub given: Option<Object>,
    /// After about this many bytes, no more objects are opened.
    pub budget: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            show_hidden: false,
            depth: Some(2.0),
            colors: false,
            custom_inspect: true,
            show_proxy: false,
            max_array_length: 100,
            max_string_length: 10_000,
            break_length: 80,
            compact: Compact::Levels(3),
            sorted: Value::FALSE,
            getters: Value::FALSE,
            numeric_separator: false,
            stylize: Value::UNDEFINED,
            given: None,
            budget: usize::MAX,
        }
    }
}

impl Options {
    /// What `inspect.defaultOptions` holds now.
    pub fn current(vm: &mut Vm) -> JsResult<Self> {
        match Settings::if_made(vm) {
            Some(settings) => Ok(Self { given: None, ..Self::default().with(vm, settings.defaults.into())? }),
            None => Ok(Self::default()),
        }
    }

    /// These, overridden by the properties of `options` if that is an object.
    pub fn with(mut self, vm: &mut Vm, options: Value) -> JsResult<Self> {
        let Some(options) = options.as_object() else { return Ok(self) };
        self.given = Some(options);
        options.for_each_enumerable(vm, |_| true, |vm, key, value| self.set(vm, &key.to_string(), value))?;
        Ok(self)
    }

    pub fn set(&mut self, vm: &mut Vm, name: &str, value: Value) -> JsResult<()> {
        let limit = |vm: &mut Vm| Ok(if value.is_nullish() { usize::MAX } else { value.to_number(vm)? as usize });
        match name {
            "showHidden" => self.show_hidden = value.to_boolean(),
            "depth" => self.depth = if value.is_nullish() { None } else { Some(value.to_number(vm)?) },
            "colors" => self.colors = value.to_boolean(),
            "customInspect" => self.custom_inspect = value.to_boolean(),
            "showProxy" => self.show_proxy = value.to_boolean(),
            "maxArrayLength" => self.max_array_length = limit(vm)?,
            "maxStringLength" => self.max_string_length = limit(vm)?,
            "breakLength" => self.break_length = limit(vm)?,
            "compact" if value == Value::TRUE => self.compact = Compact::Tight,
            "compact" => self.compact = Compact::Levels(value.as_number().unwrap_or(0.0) as usize),
            "sorted" => self.sorted = value,
            "getters" => self.getters = value,
            "numericSeparator" => self.numeric_separator = value.to_boolean(),
            "stylize" => self.stylize = value,
            _ => {}
        }
        Ok(())
    }

    /// Gives `object` a property for each option that has a default.
    pub fn write_to(&self, vm: &mut Vm, object: Object) -> JsResult<()> {
        let limit = |limit: usize| if limit == usize::MAX { Value::number(f64::INFINITY) } else { limit.into() };
        let compact = match self.compact {
            Compact::Tight => Value::TRUE,
            Compact::Levels(0) => Value::FALSE,
            Compact::Levels(levels) => limit(levels),
        };
        let properties = [
            ("showHidden", self.show_hidden.into()),
            ("depth", self.depth.map_or(Value::NULL, Value::number)),
            ("colors", self.colors.into()),
            ("customInspect", self.custom_inspect.into()),
            ("showProxy", self.show_proxy.into()),
            ("maxArrayLength", limit(self.max_array_length)),
            ("maxStringLength", limit(self.max_string_length)),
            ("breakLength", limit(self.break_length)),
            ("compact", compact),
            ("sorted", self.sorted),
            ("getters", self.getters),
            ("numericSeparator", self.numeric_separator.into()),
        ];
        properties.into_iter().try_for_each(|(name, value)| object.create_data_property(vm, name, value))
    }
}
