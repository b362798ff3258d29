//! An editor whose plug-ins are modules. They import each other and a module written in Rust, and listen to a Rust value.

use std::collections::HashMap;
use std::sync::Arc;

use fanjet::{
    Borrowed, Callable, Class, Engine, Export, Function, Goal, Handle, ImportKind, Instance, Language, LoadError,
    ModuleLoader, ModuleSource, Scope, Script,
};

const PLUGINS: [(&str, &str); 4] = [
    ("words", "export const words = (text: string): string[] => text.split(' ')"),
    (
        "counter",
        "import { words } from 'words';
         export function apply(page) { page.onChange(() => console.log(words(page.text).length, 'words')) }",
    ),
    (
        "title",
        "import { words } from 'words'; import { upper } from 'editor';
         export function apply(page) { page.write(words(page.text).map(w => upper(w[0]) + w.slice(1)).join(' ')) }",
    ),
    ("thief", "import { readFileSync } from 'node:fs'; export function apply() {}"),
];

/// The only modules that can be imported.
struct Installed(HashMap<&'static str, &'static str>);

impl ModuleLoader for Installed {
    fn resolve(&mut self, specifier: &str, _referrer: &str, _kind: ImportKind) -> Result<Arc<str>, LoadError> {
        Ok(specifier.into())
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        let text = self.0.get(&**name).ok_or_else(|| format!("'{name}' is not installed"))?;
        Ok(Script::compile(name, *text, Goal::Module, Language::TypeScript)?.into())
    }
}

struct Page {
    text: String,
    listeners: Vec<Callable>,
}

fn page_class() -> Class<Page> {
    Class::new("Page")
        .getter("text", |page: &Page| Ok(page.text.clone()))
        .method("onChange", |page: &mut Page, listener: Callable| {
            page.listeners.push(listener);
            Ok(())
        })
        // The listeners read the page, so it must not be borrowed while they run.
        .reentrant_method("write", |scope: &mut Scope, this: Handle<Page>, text: String| {
            let page = this.get_mut(scope)?;
            page.text = text;
            page.listeners.clone().iter().try_for_each(|listener| scope.call::<()>(listener, ()))
        })
        .handles(|page, handles| page.listeners.iter().for_each(|listener| handles.add(listener)))
        .outside_size(|page| page.text.capacity())
}

fn main() -> fanjet::Result<()> {
    let mut engine = Engine::default();
    engine.set_console(|_, line| println!("[plug-in] {line}"));
    engine.set_module_loader(Installed(PLUGINS.into()));
    let upper = Function::new("upper", Borrowed(|text: &str| Ok(text.to_uppercase())));
    engine.register_module("editor", HashMap::from([("upper", upper)]))?;
    engine.register_class(&page_class())?;

    let page = Page { text: "a tale of two cities".into(), listeners: Vec::new() };
    let page: Handle<Page> = engine.convert(Instance(page))?;
    for name in ["counter", "title", "thief"] {
        if let Err(error) = engine.call::<()>(Export(name, "apply"), (&page,)) {
            println!("Cannot load {name}: {error}");
        }
        engine.forget_module(name)?;
    }
    println!("{}", page.get(&mut engine)?.text);
    Ok(())
}
