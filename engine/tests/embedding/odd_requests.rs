//! An odd request gets the right answer, and leaves the usual ones their native code.

use fanjet::jit::{JitMode, JitOptions, JitStats};
use fanjet::{Options, SealedEngine};

use crate::verified;

const SET_UP: &str = "
var factor = 1;
const pairs = [[1, 2], [3, 4]], bytes = Uint8Array.of(5), config = { bonus: 0 };
// No rewind makes a shape stable again, and code that has relied on that is compiled anew.
({ bonus: 0 }).a = 0;
class Rule { weight() { return 1 } }
function usual(start) {
  let sum = start;
  for (const [a, b] of pairs) sum += a * b * factor;
  return sum + bytes[0] + /b+/.exec('abb')[0].length + new Rule().weight() + config.bonus;
}
const often = start => { let result; for (let i = 0; i < 40; i++) result = usual(start); return String(result) };
";

/// Each leaves the sum that `often` then gives.
const ODD: &[(&str, &str)] = &[
    (
        "const values = Array.prototype.values, reversed = function () { return values.call(this.map(x => x[0] ? x : 1)) };
         for (let i = 0; i < 9; i++) Array.prototype[Symbol.iterator] = i < 8 ? values : reversed; often(0)",
        "10",
    ),
    ("RegExp.prototype.exec = () => ['']; often(0)", "20"),
    ("new ArrayBuffer(8).transfer(); often(0)", "22"),
    ("for (let i = 0; i < 9; i++) factor = i; often(0)", "120"),
    ("Rule.prototype.weight = () => 9; often(0)", "30"),
    ("delete Rule.prototype.weight; Object.prototype.weight = () => 2; often(0)", "23"),
    ("config.a = config.b = config.c = config.d = config.e = config.bonus = 3; often(0)", "25"),
    ("often('text')", "text2125210"),
];

fn warm_engine() -> SealedEngine {
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(SET_UP)).unwrap();
    usual_requests(&mut sealed, 40);
    sealed
}

fn usual_requests(sealed: &mut SealedEngine, count: usize) -> JitStats {
    for _ in 0..count {
        assert_eq!(sealed.call::<String>("often", (0,)).unwrap(), "22");
    }
    sealed.jit_stats()
}

fn odd_request(sealed: &mut SealedEngine, (source, expected): (&str, &str)) {
    assert_eq!(sealed.request().unwrap().eval::<String>(source).unwrap(), expected, "{source}");
}

#[test]
fn the_next_request_has_its_code_back() {
    for &odd in ODD {
        let mut sealed = warm_engine();
        let before = sealed.jit_stats();
        odd_request(&mut sealed, odd);
        let after = sealed.jit_stats();
        assert!(after.deoptimizations > before.deoptimizations, "{}", odd.0);
        let later = usual_requests(&mut sealed, 100);
        assert!(later.revivals > before.revivals, "{}: {later:?}", odd.0);
        assert_eq!((later.compilations, later.exits), (after.compilations, after.exits), "{}", odd.0);
        // The code that has come back must hear of the same change again.
        odd_request(&mut sealed, odd);
        assert_eq!(sealed.rebuilds(), 0);
    }
}

#[test]
fn a_habit_gets_code_of_its_own_until_it_ends() {
    for &odd in ODD {
        let mut sealed = warm_engine();
        for _ in 0..100 {
            odd_request(&mut sealed, odd);
        }
        let at_end = sealed.jit_stats();
        assert!(at_end.revivals < 30, "{}: {at_end:?}", odd.0);
        let later = usual_requests(&mut sealed, 300);
        assert!(later.revivals > at_end.revivals, "{}: {later:?}", odd.0);
        odd_request(&mut sealed, odd);
    }
}

#[test]
fn odd_and_usual_requests_in_any_order_get_their_own_answers() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut sealed = warm_engine();
    for _ in 0..60 {
        let odd = *random.choice(ODD).unwrap();
        for _ in 0..random.choice([1, 1, 2, 12]).unwrap() {
            odd_request(&mut sealed, odd);
        }
        usual_requests(&mut sealed, random.choice([0, 1, 20, 150]).unwrap());
        if random.bool() {
            sealed.request().unwrap().collect_garbage();
        }
    }
    assert!(sealed.jit_stats().revivals > 20);
}

#[test]
fn a_global_that_each_request_adds_costs_no_code() {
    let set_up = "const read = () => context.id + [].last();
        function handle(id) {
          globalThis.context = { id }; Array.prototype.last = () => id;
          let sum = 0; for (let i = 0; i < 50; i++) sum += read(); return sum;
        }";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    let serve = |sealed: &mut SealedEngine| {
        (0..40).for_each(|id| assert_eq!(sealed.call::<u32>("handle", (id,)).unwrap(), 100 * id));
        sealed.jit_stats().compilations
    };
    assert_eq!(serve(&mut sealed), serve(&mut sealed));
    crate::assert_throws(sealed.call::<u32>("read", ()), "ReferenceError", "context");
}

#[test]
fn odd_requests_that_come_first_are_forgotten_too() {
    let wrapped = "const values = Array.prototype.values;
        Array.prototype[Symbol.iterator] = function () { return values.call(this) }; often(0)";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(SET_UP)).unwrap();
    odd_request(&mut sealed, (wrapped, "22"));
    let before = usual_requests(&mut sealed, 50);
    let after = usual_requests(&mut sealed, 100);
    assert!((before.fresh_starts, after.fresh_starts) == (0, 1) && after.compilations > before.compilations);
    // Only code that has forgotten the wrapper is upset by it.
    odd_request(&mut sealed, (wrapped, "22"));
    assert!(sealed.jit_stats().deoptimizations > after.deoptimizations);
}

#[test]
fn a_function_that_the_first_requests_have_worn_out_is_compiled_again() {
    let set_up = "for (let i = 0; i < 50; i++) globalThis['g' + i] = 1;
        const sum = Function(`return ${Array.from({ length: 50 }, (_, i) => 'g' + i).join('+')}`);
        const often = () => { let result; for (let i = 0; i < 40; i++) result = sum(); return result }";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    for i in 0..50 {
        assert_eq!(sealed.request().unwrap().eval::<u8>(&format!("g{i} = 2; often()")).unwrap(), 51);
    }
    let mut serve = |count| {
        (0..count).for_each(|_| assert_eq!(sealed.call::<u8>("often", ()).unwrap(), 50));
        sealed.jit_stats()
    };
    let (before, after) = (serve(10), serve(100));
    assert!(after.fresh_starts == 1 && after.compilations > before.compilations, "{after:?}");
}

#[test]
fn a_function_whose_proven_code_cannot_come_back_starts_afresh() {
    let set_up = "class Line { count = 2 } const line = new Line(), count = it => it.count + 1;
        const often = () => { let result; for (let i = 0; i < 40; i++) result = count(line); return result }";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    let serve = |sealed: &mut SealedEngine, count| {
        (0..count).for_each(|_| assert_eq!(sealed.call::<u8>("often", ()).unwrap(), 3));
        sealed.jit_stats().fresh_starts
    };
    assert_eq!(serve(&mut sealed, 100), 0);
    // The first widens the field's type for good, and the second misleads the code that is made next.
    for _ in 0..2 {
        assert_eq!(sealed.request().unwrap().eval::<String>("line.count = 'x'; often()").unwrap(), "x1");
    }
    assert_eq!(serve(&mut sealed, 100), 1);
}

#[test]
fn code_stays_away_if_what_it_rests_on_cannot_come_back() {
    let set_up = "function* g() { yield 1 } const make = () => g(), read = odd => odd ? late : 0;
        const often = (f, x) => { let result; for (let i = 0; i < 400; i++) result = f(x); return result };
        often(make); often(read)";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    let mut run = |source: &str| sealed.request().unwrap().eval::<String>(source).unwrap();
    run("typeof g.prototype");
    assert_eq!(run("g.prototype.tag = 'own'; String(make().tag)"), "own");
    for _ in 0..3 {
        assert_eq!(run("let late = 'a'; late = 'b'; often(read, true)"), "b");
        let early = "let caught = 0; for (let i = 0; i < 400; i++) try { read(true) } catch { caught++ }
            let late = 'a'; late = 'b'; String(caught)";
        assert_eq!(run(early), "400");
    }
}
