//! `Intl` and `Temporal` under the rules of an embedder's engine.

use fanjet::{Engine, Options, Script, SealedEngine, Termination};

const SET_UP: &str = r#"
const euros = new Intl.NumberFormat("de", { style: "currency", currency: "EUR" });
const words = new Intl.Segmenter("en", { granularity: "word" }).segment("one two")[Symbol.iterator]();
const start = Temporal.ZonedDateTime.from("2026-03-28T12:00[Europe/Berlin]");
function request() {
  const isFresh = !("mark" in euros.format) && !("mark" in Intl.Collator);
  euros.format.mark = Intl.Collator.mark = true;
  return [
    isFresh,
    euros.format(1234.5),
    words.next().value.segment,
    start.add({ hours: 24 }).toLocaleString("en-GB"),
    new Date(0).toLocaleDateString("fr", { dateStyle: "long", timeZone: "UTC" }),
    "ä".localeCompare("z", "sv"),
  ].join(" | ");
}
"#;

#[test]
fn each_request_of_a_sealed_engine_finds_them_as_they_were() {
    let script = Script::new("set-up.js", SET_UP).unwrap();
    let mut sealed = SealedEngine::new(&Options::default(), move |engine| engine.load(&script)).unwrap();
    for _ in 0..2000 {
        let answer = sealed.call::<String>("request", ()).unwrap();
        assert_eq!(answer, "true | 1.234,50\u{a0}€ | one | 29/03/2026, 13:00:00 CEST | 1 janvier 1970 | 1");
    }
}

#[test]
fn comparing_long_texts_counts_towards_the_heap() {
    let mut engine = Engine::new(&Options { heap_limit: 16 << 20, ..Options::default() });
    assert_eq!(engine.eval::<i32>("var text = 'é'.repeat(2e6); text.localeCompare(text + 'a')").unwrap(), -1);
    let error = engine.eval::<i32>("text.localeCompare('É'.repeat(2e6))").unwrap_err();
    assert_eq!(error.termination(), Some(Termination::HeapLimit));
}
