//! Descriptions of globals, which an engine makes only when a script first uses them.

use fanjet_runtime::{PropertyDescriptor, PropertyFlags, Value as Raw, Vm};

use super::Function;

/// Describes a value for [`Engine::define_global`](crate::Engine::define_global). It belongs to no engine.
///
/// A [`Function`] and an `f64` convert to one.
///
/// ```
/// use fanjet::{Engine, Function, Template};
///
/// let twice = Function::new("twice", |x: f64| Ok(x * 2.0));
/// let mut engine = Engine::default();
/// engine.define_global("tools", Template::object([("twice", twice.into()), ("half", 0.5.into())]))?;
/// assert_eq!(engine.eval::<f64>("tools.twice(tools.half)")?, 1.0);
/// # Ok::<(), fanjet::Error>(())
/// ```
#[derive(Clone)]
pub struct Template {
    content: Content,
    /// Its attributes as a property of an object.
    flags: PropertyFlags,
}

#[derive(Clone)]
enum Content {
    Function(Function),
    Number(f64),
    Object(Vec<(String, Template)>),
    GlobalObject,
}

impl Template {
    fn new(content: Content) -> Self {
        Self { content, flags: PropertyFlags::DEFAULT }
    }

    /// A plain object with these properties.
    pub fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::new(Content::Object(properties.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }

    /// The global object of the realm that the value is made in.
    pub fn global_object() -> Self {
        Self::new(Content::GlobalObject)
    }

    /// The same value, as a property that is not enumerable.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { flags: PropertyFlags::HIDDEN, ..self }
    }

    /// This runs no script, and none of the host's code.
    pub(crate) fn instantiate(&self, vm: &mut Vm) -> Raw {
        match &self.content {
            Content::Function(function) => function.instantiate(vm, false).into(),
            Content::Number(number) => Raw::number(*number),
            Content::GlobalObject => vm.global_object().into(),
            Content::Object(properties) => {
                let object = vm.new_object();
                for (name, template) in properties {
                    let value = template.instantiate(vm);
                    // A new object refuses no property.
                    _ = object.define_property(vm, name.as_str(), PropertyDescriptor::data(value, template.flags));
                }
                object.into()
            }
        }
    }
}

impl From<Function> for Template {
    fn from(function: Function) -> Self {
        Self::new(Content::Function(function))
    }
}

impl From<f64> for Template {
    fn from(number: f64) -> Self {
        Self::new(Content::Number(number))
    }
}
