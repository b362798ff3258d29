//! No unhandled rejection vanishes.

use fanjet::{Engine, Error, SealedEngine};

use crate::{assert_throws, capture_console, stressed};

fn messages(errors: Vec<Error>) -> Vec<String> {
    errors.iter().map(|error| error.report().unwrap().message.clone()).collect()
}

const REJECT: &str = "async function reject(message) { throw new Error(message) }";

#[test]
fn each_is_written_to_the_console_and_kept() {
    let mut engine = stressed();
    let console = capture_console(&mut engine);
    engine.eval::<()>(REJECT).unwrap();
    engine.eval::<()>("reject('a'); reject('handled').catch(() => {}); reject('b'); 0").unwrap();
    engine.eval::<()>("reject('c'); throw 1").unwrap_err();
    assert_throws(engine.eval::<()>("reject('returned')"), "Error", "returned");
    let console = console.lock().unwrap();
    let first_lines = Vec::from_iter(console.iter().filter_map(|message| message.lines().next()));
    assert_eq!(first_lines, ["a", "b", "c"].map(|message| format!("Uncaught (in promise) Error: {message}")));
    assert_eq!(messages(engine.take_rejections()), ["a", "b", "c"]);
    assert!(engine.take_rejections().is_empty());
}

#[test]
fn checking_gives_each_of_the_latest_call() {
    let mut engine = stressed();
    engine.eval::<()>(REJECT).unwrap();
    engine.eval::<()>("reject('old'); 0").unwrap();
    engine.eval::<()>("reject('a'); reject('b'); 0").unwrap();
    engine.set_global("unrelated", 1).unwrap();
    assert_throws(engine.check_rejections(), "Error", "a");
    assert_throws(engine.check_rejections(), "Error", "b");
    engine.check_rejections().unwrap();
    assert_eq!(messages(engine.take_rejections()), ["old"]);
}

#[test]
fn discarding_a_promise_does_not_handle_it() {
    let mut engine = stressed();
    engine.eval::<()>("var { promise, reject } = Promise.withResolvers(); promise").unwrap();
    engine.eval::<()>("reject(new Error('later'))").unwrap();
    assert_throws(engine.check_rejections(), "Error", "later");
}

#[test]
fn a_flood_is_counted_and_runs_no_getter() {
    let mut engine = Engine::default();
    engine.eval::<()>("for (let i = 0; i < 1000; i++) Promise.reject({ get name() { for (;;); } }); 0").unwrap();
    let all = messages(engine.take_rejections());
    assert_eq!((all.len(), &*all[100]), (101, "900 more promises were rejected with no handler"));
}

#[test]
fn a_sealed_engine_keeps_those_of_its_requests() {
    let source = format!("{REJECT} function serve(name) {{ reject(name); return 1 }}");
    let mut sealed = SealedEngine::new(&crate::verified(), move |engine| engine.eval(&source)).unwrap();
    assert_eq!(sealed.call::<u8>("serve", ("a",)).unwrap(), 1);
    let mut request = sealed.request().unwrap();
    request.call::<u8>("serve", ("own",)).unwrap();
    assert_eq!(messages(request.take_rejections()), ["own"]);
    request.call::<u8>("serve", ("b",)).unwrap();
    drop(request);
    assert_eq!(messages(sealed.take_rejections()), ["a", "b"]);
}
