//! Any bytes give records or an error, and never more locations than they have room for.
#![no_main]

// The file alone, so that fuzzing needs no LLVM.
#[path = "../../llvm-backend/src/stack_map.rs"]
pub mod stack_map;

libfuzzer_sys::fuzz_target!(|section: &[u8]| {
    let locations: usize = stack_map::parse(section).iter().flatten().map(|record| record.locations.len()).sum();
    assert!(12 * locations <= section.len());
});
