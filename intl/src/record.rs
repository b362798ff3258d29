//! Plain objects and arrays that are put together in Rust, such as resolved options.

use fanjet_runtime::{JsResult, Value, Vm};

use crate::options::Keyword;

pub enum Field {
    /// No property.
    Absent,
    Text(String),
    Number(i32),
    Boolean(bool),
    List(Vec<Field>),
    Record(Vec<(&'static str, Field)>),
}

/// A [`Field::Record`], from names and anything that converts to a [`Field`].
macro_rules! record {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::record::Field::Record(vec![$(($name, $crate::record::Field::from($value)),)*])
    };
}
pub(crate) use record;

impl Field {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// This record, with the fields of `more` after its own.
    pub fn and(mut self, more: Self) -> Self {
        if let (Self::Record(fields), Self::Record(more)) = (&mut self, more) {
            fields.extend(more);
        }
        self
    }

    pub fn into_value(self, vm: &mut Vm) -> JsResult<Value> {
        Ok(match self {
            Self::Absent => Value::UNDEFINED,
            Self::Text(text) => vm.new_string(&text).into(),
            Self::Number(number) => number.into(),
            Self::Boolean(boolean) => boolean.into(),
            Self::List(items) => {
                let array = vm.new_array();
                for item in items {
                    let value = item.into_value(vm)?;
                    array.push(vm, value)?;
                }
                array.into()
            }
            Self::Record(fields) => {
                let object = vm.new_object();
                for (name, field) in fields {
                    if let Some(value) = field.into_value(vm)?.defined() {
                        object.create_data_property(vm, name, value)?;
                    }
                }
                object.into()
            }
        })
    }
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<i16> for Field {
    fn from(number: i16) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for Field {
    fn from(boolean: bool) -> Self {
        Self::Boolean(boolean)
    }
}

impl<K: Keyword> From<K> for Field {
    fn from(keyword: K) -> Self {
        keyword.name().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Field {
    fn from(field: Option<T>) -> Self {
        field.map_or(Self::Absent, Into::into)
    }
}
