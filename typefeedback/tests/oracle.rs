//! The state machines of slots, and each question that the oracle answers.

use fanjet_typefeedback::*;

const LENGTH: Word = Word(100);
const ARRAY: ShapeId = ShapeId(1);
const BYTES: ShapeId = ShapeId(2);
const SITE: AstId = AstId::new(5, 0);

struct Host;

impl OracleHost for Host {
    type TypedArrayKind = &'static str;

    fn stub_cache_shapes(&self, name: Word) -> Vec<ShapeId> {
        vec![ShapeId(name.0 as u32)]
    }

    fn primitive_prototype(&self, kind: PrimitiveKind) -> Word {
        Word(200 + kind as u64)
    }

    fn typed_array_kind(&self, shape: ShapeId) -> Option<&'static str> {
        (shape == BYTES).then_some("Uint8")
    }

    fn builtin_load(&self, check: CallCheck, name: Word) -> Option<BuiltinLoad> {
        (check == CallCheck::Shape(ARRAY) && name == LENGTH).then_some(BuiltinLoad::ArrayLength)
    }
}

fn oracle(kind: SiteKind, run: impl FnOnce(&mut FeedbackVector)) -> Oracle {
    let mut table = SiteTable::default();
    table.add(SITE, kind);
    let mut vector = FeedbackVector::new(&table);
    run(&mut vector);
    Oracle::new(&table, &vector)
}

fn load(shapes: &[u32], observed: Observed) -> Oracle {
    oracle(SiteKind::Load, |vector| {
        for &shape in shapes {
            _ = vector.properties[0].insert(CacheEntry::new(ShapeId(shape), 0));
        }
        vector.properties[0].observed |= observed;
    })
}

fn targets(calls: &[(u64, u64)]) -> Answer<CallTargets> {
    let record = |vector: &mut FeedbackVector| {
        for &(closure, cell) in calls {
            _ = vector.calls[0].record(Word(closure), || Word(cell));
        }
    };
    oracle(SiteKind::Call, record).call_targets(SITE)
}

#[test]
fn a_duplicate_id_is_an_error() {
    let mut table = SiteTable::default();
    table.add(SITE, SiteKind::Load);
    table.add(AstId::new(5, 1), SiteKind::Binary);
    assert!(table.clone().finish().is_ok());
    table.add(SITE, SiteKind::Store);
    assert_eq!(table.finish().unwrap_err(), DuplicateSite(SITE));
}

#[test]
fn shapes_go_from_never_ran_to_hints_from_the_stub_cache() {
    let shapes = |seen: &[u32]| {
        load(seen, Observed::empty()).receivers(SITE, Some(LENGTH), &Host).seen().map(|r| (r.state, r.shapes.len()))
    };
    assert_eq!(shapes(&[]), None);
    assert_eq!(shapes(&[1, 1]), Some((IcState::Monomorphic, 1)));
    assert_eq!(shapes(&[1, 2, 3, 4]), Some((IcState::Polymorphic, 4)));
    assert_eq!(shapes(&[1, 2, 3, 4, 5]), Some((IcState::Megamorphic, 1)));
}

#[test]
fn a_primitive_receiver_is_not_forgotten() {
    assert_eq!(load(&[1], Observed::empty()).monomorphic_shape(SITE), Some(ARRAY));
    assert_eq!(load(&[1], Observed::STRING).call_check(SITE, &Host), None);
    let number = CallCheck::Primitive { kind: PrimitiveKind::Number, prototype: Word(201) };
    assert_eq!(load(&[], Observed::NUMBER).call_check(SITE, &Host), Some(number));
}

#[test]
fn built_in_loads_and_typed_arrays_need_every_shape_to_agree() {
    assert_eq!(load(&[1], Observed::empty()).builtin_load(SITE, LENGTH, &Host), Some(BuiltinLoad::ArrayLength));
    assert_eq!(load(&[1, 2], Observed::empty()).builtin_load(SITE, LENGTH, &Host), None);
    assert_eq!(load(&[2], Observed::empty()).typed_array_kind(SITE, &Host), Some("Uint8"));
    assert_eq!(load(&[2, 1], Observed::empty()).typed_array_kind(SITE, &Host), None);
}

#[test]
fn targets_widen_from_closures_to_cells_to_anything() {
    let words = |words: &[u64]| words.iter().copied().map(Word).collect();
    assert_eq!(targets(&[]), Answer::NeverRan);
    assert_eq!(targets(&[(1, 9), (2, 9), (1, 9)]), Answer::Seen(CallTargets::Closures(words(&[1, 2]))));
    assert_eq!(targets(&[(1, 9), (2, 9), (3, 8), (4, 9), (5, 9)]), Answer::Seen(CallTargets::Cells(words(&[9, 8]))));
    assert_eq!(targets(&[(1, 11), (2, 12), (3, 13), (4, 14), (5, 15)]), Answer::Seen(CallTargets::Megamorphic));
}

#[test]
fn a_dead_closure_leaves_its_cell() {
    struct OnlyCellsLive;
    impl WeakVisitor for OnlyCellsLive {
        fn shape_is_live(&mut self, _: ShapeId) -> bool {
            false
        }
        fn word_is_live(&mut self, word: Word) -> bool {
            word == Word(9)
        }
    }
    let collected = oracle(SiteKind::Call, |vector| {
        vector.calls[0].record(Word(1), || Word(9));
        vector.clear_dead(&mut OnlyCellsLive);
    });
    assert_eq!(collected.call_targets(SITE), Answer::Seen(CallTargets::Cells([Word(9)].into_iter().collect())));
}

#[test]
fn frequency_is_count_over_invocations_times_the_outer_call() {
    let run = |invocations| {
        oracle(SiteKind::Call, |vector| {
            vector.invocations = invocations;
            for _ in 0..6 {
                vector.calls[0].record_unknown();
            }
        })
    };
    assert_eq!(run(4).call_frequency(SITE, CallFrequency::new(2.0)).value(), Some(3.0));
    assert_eq!(run(0).call_frequency(SITE, CallFrequency::ONCE).value(), Some(0.0));
    assert_eq!(run(4).call_frequency(SITE, CallFrequency::UNKNOWN).value(), None);
    assert_eq!(run(4).call_frequency(AstId::new(6, 0), CallFrequency::ONCE).value(), None);
}
