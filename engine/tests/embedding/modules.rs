//! Loading a module again, and what a loader may give.

use std::sync::Arc;

use fanjet::{
    Engine, Goal, ImportKind, Language, LoadError, ModuleLoader, ModuleSource, Options, Result, Scope, Script,
    SealedEngine, Source, Value, compile,
};

use crate::{assert_throws, stressed};

/// Compiles each name as the text of a module, with this goal.
struct Echo(Goal);

impl ModuleLoader for Echo {
    fn resolve(&mut self, specifier: &str, _: &str, _: ImportKind) -> Result<Arc<str>, LoadError> {
        Ok(specifier.into())
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        Ok(ModuleSource::Code(compile(&Source::new(name.clone(), &**name), self.0, Language::JavaScript)?))
    }
}

fn load(scope: &mut Scope, name: &str, text: &str) -> Result<Value> {
    scope.load(&Script::module(name, text)?)
}

fn default_of(scope: &mut Scope, name: &str, text: &str) -> u32 {
    let module = load(scope, name, text).unwrap();
    scope.get(&module, "default").unwrap()
}

#[test]
fn a_classic_script_is_no_module() {
    let mut engine = stressed();
    engine.set_module_loader(Echo(Goal::Script));
    assert_throws(engine.import::<()>("globalThis.ran = 1"), "TypeError", "classic script");
    assert_eq!(engine.eval::<String>("typeof ran").unwrap(), "undefined");
    engine.set_module_loader(Echo(Goal::CommonJs));
    let module: Value = engine.import("exports.a = 1").unwrap();
    assert_eq!(engine.get::<u8>(&module, "a").unwrap(), 1);
}

#[test]
fn new_text_replaces_a_module_and_the_same_text_does_not() {
    let mut engine = stressed();
    engine.set_module_loader(Echo(Goal::Module));
    engine.set_global("runs", 0).unwrap();
    let importer = "import p from 'p'; export default p";
    assert_eq!(default_of(&mut engine, "p", "export default ++runs"), 1);
    assert_eq!(default_of(&mut engine, "p", "export default ++runs"), 1);
    assert_eq!(default_of(&mut engine, "importer", importer), 1);
    assert_eq!(default_of(&mut engine, "p", "export default 20"), 20);
    assert_eq!(engine.eval::<u8>("import('p').then(p => p.default)").unwrap(), 20);
    assert_eq!(default_of(&mut engine, "importer", importer), 20);
}

#[test]
fn a_module_that_failed_is_run_again() {
    let mut engine = Engine::new(&Options { heap_limit: 4 << 20, ..Options::default() });
    assert_throws(load(&mut engine, "p", "throw new Error('old')"), "Error", "old");
    assert_eq!(default_of(&mut engine, "p", "export default 1"), 1);
    let text = "export default new ArrayBuffer(size).byteLength";
    assert_throws(load(&mut engine, "p", text), "ReferenceError", "size");
    engine.set_global("size", 1e9).unwrap();
    assert!(load(&mut engine, "p", text).unwrap_err().termination().is_some());
    engine.set_global("size", 2).unwrap();
    assert_eq!(default_of(&mut engine, "p", text), 2);
}

#[test]
fn a_replaced_module_works_while_it_is_used() {
    let mut engine = stressed();
    let reload = |scope: &mut Scope| {
        load(scope, "p", "import.meta.version = 2")?;
        scope.collect_garbage();
        Ok(())
    };
    engine.register("reload", reload).unwrap();
    let text = "import.meta.version = 1; let n = 0; globalThis.old = () => [import.meta.version, ++n];
        reload(); await new Promise(resolve => globalThis.resume = resolve); n = 10";
    drop(load(&mut engine, "p", text).unwrap());
    engine.collect_garbage();
    assert_eq!(engine.eval::<(u8, u8)>("old()").unwrap(), (1, 1));
    engine.eval::<()>("resume()").unwrap();
    engine.collect_garbage();
    assert_eq!(engine.eval::<(u8, u8)>("old()").unwrap(), (1, 11));
}

#[test]
fn a_replaced_module_is_freed() {
    let mut engine = Engine::new(&Options { heap_limit: 8 << 20, ..Options::default() });
    for version in 0..100 {
        let text = format!("export const data = new ArrayBuffer(1e6); export default {version}");
        assert_eq!(default_of(&mut engine, "p", &text), version);
    }
}

#[test]
fn a_request_replaces_a_module_for_itself_alone() {
    let set_up = |engine: &mut Engine| {
        engine.set_module_loader(Echo(Goal::Module));
        load(engine, "p", "export default 1").map(drop)
    };
    let mut sealed = SealedEngine::new(&Options::default(), set_up).unwrap();
    assert_eq!(default_of(&mut sealed.request().unwrap(), "p", "export default 2"), 2);
    assert_eq!(sealed.request().unwrap().eval::<u8>("import('p').then(p => p.default)").unwrap(), 1);
    assert_eq!(sealed.rebuilds(), 0);
}
