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
}

#[test]
fn common_js_needs_a_runner() {
    let mut engine = stressed();
    engine.set_module_loader(Echo(Goal::CommonJs));
    assert_throws(engine.import::<()>("exports.a = 1"), "TypeError", "`Part::CommonJs` from the fanjet-host crate");
    engine.set_common_js_runner(|scope, module| Ok(vec![("default".into(), scope.eval(module.name())?)]));
    assert_eq!(default_of(&mut engine, "a", "export { default } from '7'"), 7);
    assert_throws(load(&mut engine, "b", "import { x } from '8'"), "SyntaxError", "export named 'x'");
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
    let mut sealed = SealedEngine::new(&crate::verified(), set_up).unwrap();
    assert_eq!(default_of(&mut sealed.request().unwrap(), "p", "export default 2"), 2);
    assert_eq!(sealed.request().unwrap().eval::<u8>("import('p').then(p => p.default)").unwrap(), 1);
    assert_eq!(sealed.rebuilds(), 0);
}

/// Gives each of a few modules its text.
struct Files(&'static [(&'static str, &'static str)]);

impl ModuleLoader for Files {
    fn resolve(&mut self, specifier: &str, _: &str, _: ImportKind) -> Result<Arc<str>, LoadError> {
        Ok(specifier.into())
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        let (_, text) = self.0.iter().find(|(known, _)| *known == &**name).unwrap();
        Ok(ModuleSource::Code(compile(&Source::new(name.clone(), *text), Goal::Module, Language::JavaScript)?))
    }
}

/// An engine whose `risk()` passes the heap limit the first time that it is called.
fn engine_with(files: &'static [(&'static str, &'static str)]) -> Engine {
    let mut engine = Engine::new(&Options { heap_limit: 4 << 20, ..Options::default() });
    engine.set_module_loader(Files(files));
    engine.eval::<()>("var runs = 0, risks = 0; function risk() { if (!risks++) new ArrayBuffer(1e9) }").unwrap();
    engine
}

#[test]
fn an_import_that_was_ended_is_run_again() {
    for main in [
        "import 'done'; import { a } from 'ended'; import b from 'unstarted'; export default a + b",
        "import 'done'; import { a } from 'cycle'; export default a * 2",
        "import 'done'; import { a } from 'awaits'; export default a * 2",
        "import 'done'; import { a } from 'waits'; export default a * 2",
    ] {
        for retry in ["main", "other"] {
            let mut engine = engine_with(&[
                ("done", "runs++"),
                ("ended", "export let a = 1; risk(); a = 2"),
                ("unstarted", "import { a } from 'ended'; export default a"),
                ("cycle", "export { a } from 'member'; import { set } from 'member'; risk(); set()"),
                ("member", "import 'cycle'; export let a = 1; export function set() { a = 2 }"),
                ("awaits", "export let a = 1; await 0; risk(); a = 2"),
                ("slow", "await 0"),
                ("waits", "import 'slow'; export let a = 1; risk(); a = 2"),
            ]);
            assert!(load(&mut engine, "main", main).unwrap_err().termination().is_some(), "{main}");
            assert_eq!(default_of(&mut engine, retry, main), 4, "{main}");
            assert_eq!(engine.global::<u8>("runs").unwrap(), 1, "{main}");
        }
    }
}

#[tokio::test]
async fn a_module_whose_call_was_dropped_is_run_again() {
    let mut engine = engine_with(&[]);
    engine.register_async("never", std::future::pending::<Result<()>>).unwrap();
    let text = "if (!runs++) await never(); export default runs";
    let promise = load(&mut engine, "p", text).unwrap();
    tokio::select! {
        biased;
        _ = engine.resolve::<Value>(&promise) => panic!("nothing settles it"),
        () = std::future::ready(()) => {}
    }
    assert_eq!(default_of(&mut engine, "p", text), 2);
    assert_eq!(default_of(&mut engine, "p", text), 2);
}
