//! Sources that read the values that globals were defined with.

use fanjet::{Engine, Goal, Language, Result, Source, Template};

use crate::stressed;

/// It reads a constructor, a method of the global object, a global of the host's, and a name that has no original.
const LIBRARY: &str = "function describe() {
    return [new Map([[1, 2]]).get(1), decodeURI('%41'), settings.level++, typeof later, Math.max(3, 4)].join();
}";

const TAKE_THE_NAMES: &str = "class Map {}; var later = 1; decodeURI = settings = null; delete Math";

fn set_up(engine: &mut Engine) -> Result<()> {
    engine.define_global("settings", Template::object([("level", 5.0.into())]))?;
    let source = Source::with_original_globals("library.js", LIBRARY);
    engine.load(&fanjet::compile(&source, Goal::Script, Language::JavaScript)?)
}

#[test]
fn it_makes_no_difference_whether_a_script_takes_the_names_before_the_first_call_or_after() {
    for first in ["", "describe(); settings.level = 5"] {
        let mut engine = stressed();
        set_up(&mut engine).unwrap();
        engine.eval::<()>(first).unwrap();
        engine.eval::<()>(TAKE_THE_NAMES).unwrap();
        assert_eq!(engine.eval::<String>("describe()").unwrap(), "2,A,5,undefined,4");
    }
}

#[test]
fn the_original_is_the_object_that_scripts_see() {
    let mut engine = Engine::default();
    set_up(&mut engine).unwrap();
    assert_eq!(engine.eval::<f64>("describe(); settings.level").unwrap(), 6.0);
}

#[cfg(feature = "optimizer")]
#[test]
fn an_original_that_a_request_is_first_to_use_is_rewound() {
    use fanjet::jit::{JitMode, JitOptions};
    use fanjet::{Options, SealedEngine};

    let options = Options { jit: JitOptions::new(JitMode::Stress), ..crate::verified() };
    let mut engine = SealedEngine::new(&options, set_up).unwrap();
    for _ in 0..3 {
        let mut request = engine.request().unwrap();
        request.eval::<()>(TAKE_THE_NAMES).unwrap();
        let last = request.eval::<String>("for (let i = 0; i < 100; i++) describe(); describe()").unwrap();
        assert_eq!(last, "2,A,105,undefined,4");
    }
}
