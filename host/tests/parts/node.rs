//! Node's library: what it may reach, and that a sealed engine undoes it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fanjet::{Engine, Options, Result, Script, SealedEngine, Termination};
use fanjet_host::{Access, Node};
use pollster::block_on;

use crate::stressed;

fn equip(engine: &mut Engine, node: &Node) -> Result<()> {
    node.install(engine)?;
    engine.eval("var run = source => (0, eval)(source), load = name => process.getBuiltinModule(name)")
}

fn engine_with(node: &Node) -> Engine {
    let mut engine = Engine::default();
    equip(&mut engine, node).unwrap();
    engine
}

/// The code of the error that `source` throws.
fn refusal(engine: &mut Engine, source: &str) -> Option<String> {
    engine.eval(&format!("try {{ {source}; null }} catch (error) {{ error.code }}")).unwrap()
}

#[test]
fn a_new_engine_has_none_of_it() {
    let mut engine = Engine::default();
    assert_eq!(engine.eval::<String>("typeof process + typeof Buffer").unwrap(), "undefinedundefined");
    assert!(engine.import::<()>("node:path").is_err());
}

#[test]
fn each_access_allows_only_its_own_calls() {
    let calls = [
        (Access::Files, "load('fs').readdirSync('/')"),
        (Access::Files, "load('fs').existsSync('/')"),
        (Access::Files, "load('fs').closeSync(load('fs').openSync('/dev/null'))"),
        (Access::Environment, "load('os').hostname()"),
        (Access::Environment, "load('os').cpus()"),
        (Access::Environment, "process.getuid()"),
        (Access::Process, "load('fs').fstatSync(2)"),
        (Access::Process, "process.chdir('.')"),
        (Access::Process, "process.kill(0, 0)"),
    ];
    for allowed in [None, Some(Access::Files), Some(Access::Environment), Some(Access::Process)] {
        let mut engine = engine_with(&allowed.into_iter().fold(Node::default(), Node::allow));
        for (needed, call) in calls {
            let expected = (allowed != Some(needed)).then_some("ERR_ACCESS_DENIED");
            assert_eq!(refusal(&mut engine, call).as_deref(), expected, "{call} with {allowed:?}");
        }
        let sees_environment: bool =
            engine.eval("Object.keys(process.env).length > 0 || process.cwd() !== '/'").unwrap();
        assert_eq!(sees_environment, allowed == Some(Access::Environment));
    }
}

#[test]
fn a_script_reaches_neither_the_hosts_descriptors_nor_the_inner_modules() {
    let file = tempfile::tempfile().unwrap();
    let fd = std::os::fd::AsRawFd::as_raw_fd(&file);
    let mut engine = engine_with(&Node::default().allow(Access::Files).allow(Access::Process));
    assert_eq!(refusal(&mut engine, &format!("load('fs').writeSync({fd}, 'x')")).as_deref(), Some("EBADF"));
    for name in ["native/files", "node:native/files", "internal/exit", "node:internal/exit"] {
        assert!(engine.eval::<bool>(&format!("load('{name}') === undefined")).unwrap());
        assert!(engine.import::<()>(name).is_err());
    }
}

#[test]
fn every_module_loads_with_no_access_and_no_loader() {
    let mut engine = engine_with(&Node::default());
    let names: Vec<String> = engine.eval("load('module').builtinModules").unwrap();
    assert!(names.len() > 50, "{names:?}");
    for name in names {
        // Each is the first in its engine, since the modules need each other in cycles.
        engine_with(&Node::default()).import::<()>(&name).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    assert_eq!(refusal(&mut engine, "load('net').connect(1)").as_deref(), Some("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM"));
}

#[test]
fn without_the_process_output_goes_to_the_console() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let mut engine = engine_with(&Node::default());
    let kept = Arc::clone(&lines);
    engine.set_console(move |level, line| kept.lock().unwrap().push(format!("{level:?} {line}")));
    engine
        .eval::<()>("process.stdout.write('a'); process.stdout.write('b\\nc'); process.stderr.write('d\\n')")
        .unwrap();
    assert_eq!(*lines.lock().unwrap(), ["Info ab", "Error d", "Info c"]);
}

#[test]
fn exit_ends_the_call_and_not_the_host() {
    let mut engine = Engine::default();
    let program = Node::default().install(&mut engine).unwrap();
    let script = Script::new("a.js", "try { process.exit(7) } finally { globalThis.wentOn = true }").unwrap();
    assert_eq!(engine.run(&script).unwrap_err().termination(), Some(Termination::Interrupted));
    assert_eq!(program.exit_code(&mut engine), Some(7));
    assert_eq!(engine.eval::<String>("typeof wentOn").unwrap(), "undefined");
}

#[test]
fn the_timeout_of_vm_does_not_lift_the_engines_own() {
    let mut engine = engine_with(&Node::default());
    engine.eval::<()>("var vm = load('vm')").unwrap();
    engine.set_time_limit(Some(Duration::from_millis(100)));
    for timeout in [1, 1_000_000] {
        let source =
            format!("for (;;) try {{ vm.runInThisContext('for (;;);', {{ timeout: {timeout} }}) }} catch {{}}");
        assert_eq!(engine.eval::<()>(&source).unwrap_err().termination(), Some(Termination::TimeLimit));
    }
}

/// It gives what an earlier run would have changed, and then changes it.
const REQUEST: &str = "(async () => {
    const { AsyncLocalStorage } = await import('node:async_hooks');
    const storage = (globalThis.kept ?? new AsyncLocalStorage());
    const marks = [process.env.MARK, Buffer.mark, URL.mark, load('path').mark];
    const before = [...marks, storage.getStore(), process.listenerCount('x')];
    process.env.MARK = Buffer.mark = URL.mark = load('path').mark = 1;
    storage.enterWith(1);
    process.on('x', () => {}).on('uncaughtException', () => {});
    process.stdout.write('');
    setInterval(() => {}, 1);
    await new Promise((resolve) => setImmediate(resolve));
    const hash = load('crypto').createHash('md5').update(Buffer.from('a')).digest('hex');
    return [...before, hash.slice(0, 4), load('vm').runInNewContext('n + 1', { n: 1 })].join();
})()";

#[test]
fn a_request_leaves_no_mark_whether_or_not_the_set_up_has_loaded_the_modules() {
    let warm = "load('crypto'), load('vm'), Buffer, URL, process.stdout, setTimeout;
        var kept = new (load('async_hooks').AsyncLocalStorage)()";
    for (set_up, options) in [("", Options { verify_rewinds: true, ..Options::default() }), (warm, stressed())] {
        let mut sealed = SealedEngine::new(&options, move |engine| {
            equip(engine, &Node::default())?;
            engine.eval(set_up)
        });
        let sealed = sealed.as_mut().unwrap();
        for _ in 0..3 {
            assert_eq!(block_on(sealed.call_async::<String>("run", (REQUEST,))).unwrap(), ",,,,,0,0cc1,2");
        }
        assert_eq!(sealed.rebuilds(), 0);
    }
}

#[test]
fn contexts_that_nothing_uses_are_freed() {
    let mut engine = Engine::new(&Options { heap_limit: 32 << 20, ..Options::default() });
    equip(&mut engine, &Node::default()).unwrap();
    let source = "
        const vm = load('vm');
        const kept = vm.runInNewContext('let n = 5; Object.setPrototypeOf(() => [n++].map(String)[0], null)');
        const math = vm.runInNewContext('Math');
        for (let i = 0; i < 400; i++) vm.runInNewContext('var big = new Array(50_000).fill(i); let also = big', { i });
        kept() + kept() + math.max(1, 2)";
    assert_eq!(engine.eval::<String>(source).unwrap(), "562");
}
