//! Static lists of modules, and of the globals that come from them.

use std::sync::OnceLock;

use fanjet::{Goal, Language, Result, Script, Source};

use super::Exports;

/// Modules that belong together.
pub(crate) struct Catalog {
    pub texts: &'static [Text],
    pub natives: &'static [Native],
    pub globals: &'static [Global],
}

impl Catalog {
    pub(super) fn text(&self, name: &str) -> Option<&'static Text> {
        self.texts.iter().find(|text| text.name == name)
    }

    pub(super) fn native(&self, name: &str) -> Option<&'static Native> {
        self.natives.iter().find(|native| native.name == name)
    }
}

/// A module in JavaScript. It is compiled once for all engines.
pub(crate) struct Text {
    pub name: &'static str,
    source: &'static str,
    script: OnceLock<Script>,
}

impl Text {
    pub const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, source, script: OnceLock::new() }
    }

    pub(super) fn script(&self) -> Result<Script> {
        if let Some(script) = self.script.get() {
            return Ok(script.clone());
        }
        let source = Source::with_original_globals(format!("node:{}", self.name), self.source);
        let script = fanjet::compile(&source, Goal::CommonJs, Language::JavaScript)?;
        Ok(self.script.get_or_init(|| script).clone())
    }
}

/// The [`Text`] of `js/NAME.js`, for each name.
macro_rules! texts {
    ($($name:literal),* $(,)?) => {{
        static TEXTS: [$crate::library::Text; [$($name),*].len()] = [$(
            $crate::library::Text::new($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/js/", $name, ".js")))
        ),*];
        &TEXTS
    }};
}

pub(crate) use texts;

/// A module in Rust.
pub(crate) struct Native {
    pub name: &'static str,
    pub define: fn(&mut Exports<'_>) -> Result<()>,
}

/// A global that is made on first use.
pub(crate) struct Global {
    pub name: &'static str,
    pub module: &'static str,
    /// With none, the global is the whole of the module's exports.
    pub export: Option<&'static str>,
}

impl Global {
    /// The export of `module` that has the global's own name.
    pub const fn export_of(module: &'static str, name: &'static str) -> Self {
        Self { name, module, export: Some(name) }
    }
}
