//! Keeps other crates from implementing the traits whose hidden methods get the runtime, with which safe code could
//! break memory safety. Each marker has the same implementations as its trait, so any further one would overlap.
//!
//! ```compile_fail,E0277
//! struct Mine;
//!
//! impl fanjet::IntoJs for Mine {
//!     fn into_js(self, _: &mut fanjet_runtime::Vm) -> fanjet_runtime::JsResult<fanjet_runtime::Value> {
//!         Ok(fanjet_runtime::Value::UNDEFINED)
//!     }
//! }
//! ```

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{AsIs, Bytes, Coerced, Json, Kind, Latin1, Utf16};

pub trait IntoJs {}

impl<T: Serialize> IntoJs for T {}
impl<T: AsRef<str>> IntoJs for Json<T> {}
impl IntoJs for Bytes {}
impl IntoJs for Utf16 {}
impl IntoJs for Latin1 {}

pub trait FromJs {}

impl<T: DeserializeOwned> FromJs for T {}
impl FromJs for Json {}
impl FromJs for Coerced<String> {}
impl FromJs for Coerced<f64> {}
impl FromJs for Coerced<bool> {}
impl FromJs for AsIs {}
impl FromJs for Kind {}
impl FromJs for Utf16 {}
impl FromJs for Latin1 {}

pub trait Callee {}

pub trait IntoArguments {}

pub trait Callback<Receiver: ?Sized, Form> {}
