//! Source that has been compiled, and belongs to no engine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fanjet_bytecode::{Compiled, FunctionCode, FunctionKind, Span};
use fanjet_runtime::{JsResult, Value as Raw, Vm, panic_message};

use crate::{Goal, Language, Result, Source, SyntaxError, Translation};

/// A script or module as bytecode. It is `Send + Sync`, cheap to clone, and loads into any number of engines.
///
/// The interpreter trusts bytecode, so there is no way to take a script apart or to put one together:
///
/// ```compile_fail
/// let code = fanjet::Script::new("a.js", "1").unwrap().0;
/// ```
#[derive(Clone, Debug)]
pub struct Script(Compiled);

/// Like [`Script::compile`], with an error that a [`ModuleLoader`](crate::ModuleLoader) can pass on.
pub fn compile(source: &Arc<Source>, goal: Goal, language: Language) -> Result<Script, SyntaxError> {
    compile_translated(source, goal, language, &Translation::default())
}

/// Like [`compile`], with a choice of how TypeScript and JSX are translated.
pub fn compile_translated(
    source: &Arc<Source>,
    goal: Goal,
    language: Language,
    translation: &Translation,
) -> Result<Script, SyntaxError> {
    let compile = || fanjet_bytecode::compile_translated(source, goal, language, translation);
    match catch_unwind(AssertUnwindSafe(compile)) {
        Ok(compiled) => compiled.map(Script),
        Err(panic) => Err(SyntaxError {
            message: format!("The source cannot be compiled because of a bug in Fanjet: {}", panic_message(&*panic)),
            source_text: Arc::clone(source),
            span: Span::default(),
        }),
    }
}

impl Script {
    /// Compiles a classic script, whose declarations become globals. `name` is what stack traces show.
    pub fn new(name: &str, text: impl Into<String>) -> Result<Self> {
        Self::compile(name, text, Goal::Script, Language::JavaScript)
    }

    /// Compiles an ES module. [Loading](crate::Scope::load) it replaces another module of that `name`.
    pub fn module(name: &str, text: impl Into<String>) -> Result<Self> {
        Self::compile(name, text, Goal::Module, Language::JavaScript)
    }

    /// Compiles any kind of source, TypeScript included. To run CommonJS, an engine needs the `fanjet-host` crate.
    pub fn compile(name: &str, text: impl Into<String>, goal: Goal, language: Language) -> Result<Self> {
        Ok(compile(&Source::new(Arc::<str>::from(name), text.into()), goal, language)?)
    }

    /// Whether this is an ES or CommonJS module, and not a classic script.
    pub fn is_module(&self) -> bool {
        self.as_classic().is_none()
    }

    /// The name that it was compiled under.
    pub fn name(&self) -> &str {
        match &self.0 {
            Compiled::Function(function) => function.source.name(),
            Compiled::Module(module) => module.body.source.name(),
        }
    }

    /// Whether this is a CommonJS module.
    pub fn is_common_js(&self) -> bool {
        self.as_common_js().is_some()
    }

    /// Whether the top level of this classic script reads the global `name`, which it neither declares nor tests with
    /// `typeof`.
    pub fn relies_on_global(&self, name: &str) -> bool {
        self.as_classic().is_some_and(|script| script.relies_on_global(name))
    }

    /// The properties of the global object that this classic script declares with `var` or `function`.
    pub fn declared_globals(&self) -> Vec<String> {
        let declarations = self.as_classic().into_iter().flat_map(|script| script.declarations());
        let names = declarations.flat_map(|all| [&all.variables, &all.functions, &all.hoisted]).flatten();
        names.map(ToString::to_string).collect()
    }

    pub(crate) fn as_common_js(&self) -> Option<&Arc<FunctionCode>> {
        match &self.0 {
            Compiled::Function(function) if function.kind != FunctionKind::Script => Some(function),
            _ => None,
        }
    }

    pub(crate) fn code(&self) -> &Compiled {
        &self.0
    }

    pub(crate) fn as_classic(&self) -> Option<&Arc<FunctionCode>> {
        match &self.0 {
            Compiled::Function(script) if script.kind == FunctionKind::Script => Some(script),
            _ => None,
        }
    }

    /// A script's completion value, or a promise for a module's namespace.
    pub(crate) fn start(&self, vm: &mut Vm) -> JsResult<Raw> {
        match self.as_classic() {
            Some(script) => vm.run_script(Arc::clone(script)),
            None => vm.import_code(self.0.clone()).map(Raw::from),
        }
    }
}
