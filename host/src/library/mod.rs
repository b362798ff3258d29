//! Runs the modules that the host is written in, each when it is first needed.
//!
//! A module is CommonJS text from the folder `js`, or functions in Rust under a name that starts with `native/`. Only
//! those that have neither that prefix nor `internal/` are for scripts. All their state is in the engine's heap, where
//! a sealed engine rewinds it.

mod catalog;
mod exports;

use std::sync::Arc;

use fanjet::{AsIs, Function, Result, Scope, Value};

pub(crate) use self::catalog::{Catalog, Global, Native, Text, texts};
pub(crate) use self::exports::Exports;
use crate::Node;

/// The keys of what is kept beside the modules, to be rewound with them.
const MAIN: &str = "program:main";
const EXIT_CODE: &str = "program:exitCode";

/// The modules of one engine.
#[derive(Clone)]
pub(crate) struct Library {
    /// The `module` object of each that has started to run.
    started: Value,
    catalogs: &'static [&'static Catalog],
    node: Option<Arc<Node>>,
}

impl Library {
    pub fn new(scope: &mut Scope, catalogs: &'static [&'static Catalog], node: Option<Arc<Node>>) -> Result<Self> {
        Ok(Self { started: scope.object()?, catalogs, node })
    }

    /// What the embedder has chosen, if Node's modules are among these.
    pub fn node(&self) -> Option<&Arc<Node>> {
        self.node.as_ref()
    }

    /// The names that scripts can import.
    pub fn public_names(&self) -> impl Iterator<Item = &'static str> {
        let texts = self.catalogs.iter().flat_map(|catalog| catalog.texts);
        texts.map(|text| text.name).filter(|name| !name.starts_with("internal/"))
    }

    pub fn globals(&self) -> impl Iterator<Item = &'static Global> + use<> {
        self.catalogs.iter().flat_map(|catalog| catalog.globals)
    }

    /// The name of the program's first module, if it has been [given](Self::set_main).
    pub fn main(&self, scope: &mut Scope) -> Result<Option<String>> {
        scope.get(&self.started, MAIN)
    }

    pub fn set_main(&self, scope: &mut Scope, name: &str) -> Result<()> {
        scope.define(&self.started, MAIN, name)
    }

    /// What a script has given `process.exit`.
    pub fn exit_code(&self, scope: &mut Scope) -> Result<Option<u8>> {
        scope.get(&self.started, EXIT_CODE)
    }

    pub fn set_exit_code(&self, scope: &mut Scope, code: u8) -> Result<()> {
        scope.define(&self.started, EXIT_CODE, code)
    }

    pub fn has_started(&self, scope: &mut Scope, name: &str) -> Result<bool> {
        scope.has(&self.started, &key_of(name))
    }

    /// The exports of the module `name`. In a cycle, they are what it has exported so far.
    pub fn require(&self, scope: &mut Scope, name: &str) -> Result<Value> {
        let key = key_of(name);
        let module =
            if scope.has(&self.started, &key)? { scope.get(&self.started, &key)? } else { self.run(scope, name)? };
        scope.get(&module, "exports")
    }

    /// Calls the function `export` of the module `name`.
    pub fn call(
        &self,
        scope: &mut Scope,
        name: &str,
        export: &str,
        arguments: impl fanjet::IntoArguments,
    ) -> Result<Value> {
        let exports = self.require(scope, name)?;
        scope.call_method::<AsIs>(&exports, export, arguments).map(|AsIs(result)| result)
    }

    /// Gives the `module` object.
    fn run(&self, scope: &mut Scope, name: &str) -> Result<Value> {
        let exports = scope.object()?;
        let module = scope.object()?;
        scope.define(&module, "exports", &exports)?;
        if let Some(native) = self.catalogs.iter().find_map(|catalog| catalog.native(name)) {
            (native.define)(&mut Exports::new(scope, &exports, self))?;
            scope.define(&self.started, &key_of(name), &module)?;
            return Ok(module);
        }

        let text = self.catalogs.iter().find_map(|catalog| catalog.text(name));
        let text = text.ok_or_else(|| format!("The host has no module '{name}'"))?;
        let function = scope.common_js_function(&text.script()?)?;
        let library = self.clone();
        let require = Function::new("require", move |scope: &mut Scope, name: String| library.require(scope, &name));
        scope.define(&self.started, &key_of(name), &module)?;
        if let Err(error) = scope.call::<AsIs>(&function, (&exports, require, &module)) {
            // A full stack or a limit may have stopped it halfway, and a later call must not find that half.
            scope.delete(&self.started, &key_of(name))?;
            return Err(error);
        }
        Ok(module)
    }
}

/// No property of `Object.prototype` has such a name.
fn key_of(name: &str) -> String {
    format!("node:{name}")
}
