//! Which globals an engine gets, and when.

use fanjet::{Engine, Options, Termination, Value};
use fanjet_host::Part;

use crate::{assert_throws, engine, engine_with, sealed};

#[test]
fn an_engine_gets_only_the_parts_that_are_named() {
    let list = "Object.getOwnPropertyNames(globalThis)";
    let standard: Vec<String> = Engine::default().eval(list).unwrap();
    for (part, expected) in [
        (Part::Print, "print"),
        (Part::Encoding, "TextEncoder TextDecoder atob btoa"),
        (Part::StructuredClone, "structuredClone"),
        (Part::Timers, "setTimeout setInterval clearTimeout clearInterval queueMicrotask"),
        (Part::Performance, "performance"),
        (Part::CommonJs, ""),
    ] {
        let mut engine = Engine::default();
        fanjet_host::install(&mut engine, &[part]).unwrap();
        let names: Vec<String> = engine.eval(list).unwrap();
        assert_eq!(names[standard.len()..].join(" "), expected);
    }
}

#[test]
fn a_global_is_made_when_it_is_first_used() {
    let mut engine = engine_with(&Options::default());
    let mut size_after_reading = |name| {
        engine.global::<Value>(name).unwrap();
        engine.collect_garbage();
        engine.heap_stats().bytes_in_use
    };
    let mut size = size_after_reading("run");
    for name in ["TextDecoder", "performance", "setTimeout"] {
        let earlier = std::mem::replace(&mut size, size_after_reading(name));
        assert!(size > earlier, "{name}");
    }
}

#[test]
fn a_part_replaces_a_global_unless_that_is_permanent() {
    let mut engine = Engine::default();
    engine.eval::<()>("globalThis.atob = 1; var print").unwrap();
    fanjet_host::install(&mut engine, &[Part::Encoding, Part::Encoding]).unwrap();
    assert_eq!(engine.eval::<String>("atob('YQ')").unwrap(), "a");
    assert_throws(fanjet_host::install(&mut engine, &[Part::Print]), "TypeError", "print");
}

#[test]
fn a_new_realm_has_its_own_parts() {
    let mut engine = engine();
    let realm = engine.new_realm().unwrap();
    engine.set_global("other", realm).unwrap();
    let source = "other.atob !== atob && new other.TextEncoder().encode('a') instanceof other.Uint8Array";
    assert!(engine.eval::<bool>(source).unwrap());
}

#[test]
fn a_request_leaves_no_mark_on_the_parts() {
    let mut sealed = sealed("var shared = new TextDecoder(), bytes = new Uint8Array([104, 105])").unwrap();
    let request = "var marks = [TextEncoder.prototype.encode, structuredClone, performance, TextDecoder.prototype]
            .map(object => object.mark = (object.mark ?? 0) + 1);
        var text = shared.decode(bytes) + btoa(structuredClone('a'));
        new TextEncoder().encodeInto('no', bytes);
        delete globalThis.btoa;
        globalThis.atob = null;
        marks.join('') + text";
    for _ in 0..3 {
        assert_eq!(sealed.call::<String>("run", (request,)).unwrap(), "1111hiYQ==");
        assert_eq!(sealed.call::<String>("atob", ("YQ",)).unwrap(), "a");
    }
    assert_eq!(sealed.rebuilds(), 0);
}

#[test]
fn half_a_character_does_not_reach_the_next_request() {
    let mut sealed = sealed("var shared = new TextDecoder()").unwrap();
    sealed.call::<()>("run", ("shared.decode(new Uint8Array([0xC3]), { stream: true })",)).unwrap();
    assert_eq!(sealed.call::<String>("run", ("shared.decode(new Uint8Array([0xA9]))",)).unwrap(), "\u{FFFD}");
}

#[test]
fn an_exception_passes_through_the_parts_unread() {
    let source = "const thrown = new Proxy({}, { get(_, key) { seen.push(key) } });
        const fail = () => { throw thrown };
        const hostile = { toString: fail, get fatal() { fail() }, get transfer() { fail() } };
        const uses = [btoa, print, x => structuredClone({ get a() { fail() } }), x => structuredClone(1, x),
            x => new TextDecoder('utf8', x), x => setTimeout(fail, x)];
        uses.map(use => { try { use(hostile) } catch (e) { return e === thrown } })";
    let mut engine = engine();
    assert_eq!(engine.eval::<Vec<bool>>(source).unwrap(), [true; 6]);
    assert_eq!(engine.global::<Vec<String>>("seen").unwrap(), [""; 0]);
}

#[test]
fn the_heap_limit_covers_the_parts() {
    for source in [
        "for (const f = () => {}; ; ) setTimeout(f, 1e6)",
        "new TextDecoder().decode(new Uint8Array(3e6))",
        "print(...Array(100).fill('x'.repeat(1e6)))",
    ] {
        let mut engine = engine_with(&Options { heap_limit: 4 << 20, ..Options::default() });
        assert_eq!(engine.eval::<()>(source).unwrap_err().termination(), Some(Termination::HeapLimit), "{source}");
        assert_eq!(engine.eval::<usize>("new ArrayBuffer(2e6).byteLength").unwrap(), 2_000_000, "{source}");
    }
}
