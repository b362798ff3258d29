//! Source that has been compiled, and belongs to no engine.

use std::sync::Arc;

use fanjet_bytecode::FunctionKind;
use fanjet_runtime::{JsResult, Value as Raw, Vm};

use crate::{Compiled, Goal, Language, ModuleSource, Result, Source, compile};

/// A script or module as bytecode. It is `Send + Sync`, cheap to clone, and loads into any number of engines.
#[derive(Clone, Debug)]
pub struct Script(Compiled);

impl Script {
    /// Compiles a classic script, whose declarations become globals. `name` is what stack traces show.
    pub fn new(name: &str, text: impl Into<String>) -> Result<Self> {
        Self::compile(name, text, Goal::Script, Language::JavaScript)
    }

    /// Compiles an ES module. An engine evaluates only one module of each `name`.
    pub fn module(name: &str, text: impl Into<String>) -> Result<Self> {
        Self::compile(name, text, Goal::Module, Language::JavaScript)
    }

    /// Compiles any kind of source, CommonJS and TypeScript included.
    pub fn compile(name: &str, text: impl Into<String>, goal: Goal, language: Language) -> Result<Self> {
        Ok(Self(compile(&Source::new(Arc::<str>::from(name), text.into()), goal, language)?))
    }

    /// A script's completion value, or a promise for a module's namespace.
    pub(crate) fn start(&self, vm: &mut Vm) -> JsResult<Raw> {
        match &self.0 {
            Compiled::Function(script) if script.kind == FunctionKind::Script => vm.run_script(script.clone()),
            module => vm.import_code(module.clone()).map(Raw::from),
        }
    }
}

/// What a [`ModuleLoader`](crate::ModuleLoader) gives for a module that was compiled beforehand.
impl From<Script> for ModuleSource {
    fn from(module: Script) -> Self {
        Self::Code(module.0)
    }
}
