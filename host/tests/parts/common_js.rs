//! CommonJS, from files.

use fanjet::{Engine, Goal, Language, Options, Result, Scope, Script, SealedEngine, Termination, Value};
use fanjet_host::FileLoader;
use tempfile::TempDir;

use crate::{assert_throws, engine, engine_with, equip, stressed};

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// The default export of `text`, as a module in the project's folder.
    fn run(&self, scope: &mut Scope, goal: Goal, text: &str) -> Result<String> {
        let name = self.0.path().join("main");
        let module: Value = scope.load(&Script::compile(name.to_str().unwrap(), text, goal, Language::JavaScript)?)?;
        scope.get(&module, "default")
    }
}

fn with_files(mut engine: Engine) -> Engine {
    engine.set_module_loader(FileLoader::default());
    engine
}

#[test]
fn require_takes_every_kind_of_module() {
    let project = Project::new(&[
        ("a.js", "exports.early = 'a'; exports.late = require('./b').seen"),
        ("b.js", "exports.seen = Object.keys(require('./a')); return Promise.reject('ignored')"),
        ("c.mjs", "export const c = 'c'"),
        ("d.json", "[\"d\"]"),
        ("waits.mjs", "await 0"),
    ]);
    let mut engine = with_files(engine());
    engine.register_module("host", fanjet::Json(r#"{ "e": "e" }"#)).unwrap();
    engine.eval::<()>("JSON.parse = null").unwrap();
    let main = "module.exports = [require('./a').late, require('./c.mjs').c, require('./d'), require('host').e,
        require.resolve('./a').endsWith('/a.js'), this === exports, __filename === __dirname + '/main'].join()";
    assert_eq!(project.run(&mut engine, Goal::CommonJs, main).unwrap(), "early,c,d,e,true,true,true");
    assert_throws(project.run(&mut engine, Goal::CommonJs, "require('./waits')"), "TypeError", "top-level await");
    assert_throws(project.run(&mut engine, Goal::CommonJs, "require(1)"), "TypeError", "must be a string");
}

#[test]
fn an_importer_gets_the_properties_of_the_exports() {
    let project = Project::new(&[("a.js", "module.exports = class { static own = 1; static method() {} }")]);
    let mut engine = with_files(engine());
    let main = "import a, { method } from './a.js'; import * as all from './a.js';
        export default [all.default === a, method.name, Object.keys(all)].join()";
    assert_eq!(project.run(&mut engine, Goal::Module, main).unwrap(), "true,method,default,method,module.exports,own");
    let absent = "import { absent } from './a.js'";
    assert_throws(project.run(&mut with_files(crate::engine()), Goal::Module, absent), "SyntaxError", "'absent'");
}

#[test]
fn a_module_that_threw_or_was_ended_runs_again() {
    let risky = "exports.a = 'early'; seen.push(1); risks.shift()?.(); exports.a = 'late'";
    let project = Project::new(&[("a.js", risky)]);
    let mut engine = with_files(engine_with(&Options { heap_limit: 4 << 20, ..Options::default() }));
    engine.eval::<()>("var risks = [() => null.a, () => new ArrayBuffer(1e9)]").unwrap();
    assert_throws(project.run(&mut engine, Goal::CommonJs, "require('./a')"), "TypeError", "null");
    let main = "export { a as default } from './a.js'";
    assert_eq!(project.run(&mut engine, Goal::Module, main).unwrap_err().termination(), Some(Termination::HeapLimit));
    assert_eq!(project.run(&mut engine, Goal::Module, main).unwrap(), "late");
    assert_eq!(project.run(&mut engine, Goal::CommonJs, "module.exports = require('./a').a").unwrap(), "late");
    assert_eq!(engine.eval::<u8>("seen.length").unwrap(), 3);
}

#[test]
fn a_request_forgets_what_it_required() {
    let counter = "let count = 0; module.exports = () => ++count";
    let project = Project::new(&[("early.js", counter), ("late.js", counter)]);
    let early = project.0.path().join("early.js");
    let set_up = move |engine: &mut Engine| {
        equip(engine)?;
        engine.set_module_loader(FileLoader::default());
        engine.import(early.to_str().unwrap())
    };
    let mut sealed = SealedEngine::new(&stressed(), set_up).unwrap();
    let main = "module.exports = ['early', 'early', 'late', 'late'].map(name => require('./' + name)()).join()";
    for _ in 0..3 {
        assert_eq!(project.run(&mut sealed.request().unwrap(), Goal::CommonJs, main).unwrap(), "1,2,1,2");
    }
    assert_eq!(sealed.rebuilds(), 0);
}
