//! How the host gives modules to an engine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fanjet_runtime::panic_message;

use crate::{ImportKind, LoadError, Script};

/// What a [`ModuleLoader`] found.
pub enum ModuleSource {
    /// An ES module, or CommonJS if the engine [can run it](crate::Engine::set_common_js_runner). A classic script is
    /// refused with a `TypeError`.
    Code(Script),
    /// JSON text.
    Json(String),
}

impl From<Script> for ModuleSource {
    fn from(module: Script) -> Self {
        Self::Code(module)
    }
}

/// The host's way to find modules. An engine with none cannot import anything.
pub trait ModuleLoader: Send {
    /// The name of the module that `specifier` means in the source called `referrer`. A name is loaded only once.
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError>;

    /// The module called `name`. It must have been compiled under that name.
    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError>;

    /// The properties of the module's `import.meta`. CommonJS takes `__dirname` from `dirname`.
    fn import_meta(&mut self, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// The host's loader, as the runtime needs it. A panic becomes a failure to load.
pub(crate) struct GuardedLoader<L>(pub L);

fn loading<T>(load: impl FnOnce() -> Result<T, LoadError>) -> Result<T, LoadError> {
    catch_unwind(AssertUnwindSafe(load))
        .unwrap_or_else(|panic| Err(format!("The module loader panicked: {}", panic_message(&*panic)).into()))
}

impl<L: ModuleLoader> fanjet_runtime::ModuleLoader for GuardedLoader<L> {
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError> {
        loading(|| self.0.resolve(specifier, referrer, kind))
    }

    fn load(&mut self, name: &Arc<str>) -> Result<fanjet_runtime::ModuleSource, LoadError> {
        Ok(match loading(|| self.0.load(name))? {
            ModuleSource::Code(script) => fanjet_runtime::ModuleSource::Code(script.code().clone()),
            ModuleSource::Json(text) => fanjet_runtime::ModuleSource::Json(text),
        })
    }

    fn import_meta(&mut self, name: &str) -> Vec<(&'static str, String)> {
        loading(|| Ok(self.0.import_meta(name))).unwrap_or_default()
    }
}
