//! An editor whose plug-ins are modules. They import each other and a module written in Rust, and edit a Rust value.

use std::collections::HashMap;
use std::sync::Arc;

use fanjet::{
    Class, Engine, Function, Goal, ImportKind, Instance, Language, LoadError, ModuleLoader, ModuleSource, Script, Value,
};

const PLUGINS: [(&str, &str); 3] = [
    ("words", "export const words = (text: string): string[] => text.split(' ')"),
    (
        "title",
        "import { words } from 'words'; import { upper } from 'editor';
         export function apply(page) { page.text = words(page.text).map(w => upper(w[0]) + w.slice(1)).join(' ') }",
    ),
    ("thief", "import { readFileSync } from 'node:fs'; export function apply() {}"),
];

/// The only modules that can be imported, compiled once.
struct Installed(HashMap<&'static str, Script>);

impl ModuleLoader for Installed {
    fn resolve(&mut self, specifier: &str, _referrer: &str, _kind: ImportKind) -> Result<Arc<str>, LoadError> {
        Ok(specifier.into())
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        Ok(self.0.get(&**name).ok_or_else(|| format!("'{name}' is not installed"))?.clone().into())
    }
}

struct Page(String);

fn main() -> fanjet::Result<()> {
    let compile = |(name, text)| Ok((name, Script::compile(name, text, Goal::Module, Language::TypeScript)?));
    let mut engine = Engine::default();
    engine.set_module_loader(Installed(PLUGINS.into_iter().map(compile).collect::<fanjet::Result<_>>()?));

    let editor = engine.object()?;
    engine.set(&editor, "upper", Function::new("upper", |text: String| Ok(text.to_uppercase())))?;
    engine.register_module("editor", editor)?;
    let class = Class::new("Page").getter("text", |page: &Page| Ok(page.0.clone()));
    engine.register_class(&class.setter("text", |page: &mut Page, text: String| {
        page.0 = text;
        Ok(())
    }))?;

    let page: Value = engine.convert(Instance(Page("a tale of two cities".into())))?;
    for name in ["title", "thief"] {
        match engine.import::<Value>(name) {
            Ok(plugin) => engine.call_method(&plugin, "apply", (&page,))?,
            Err(error) => println!("Cannot load {name}: {error}"),
        }
    }
    println!("{}", engine.instance::<Page>(&page)?.0);
    Ok(())
}
