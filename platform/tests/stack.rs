//! Reading the stack, and leaving it in one jump.

use std::hint::black_box;

use fanjet_platform::landing::with_landing;
use fanjet_platform::stack::{thread_stack, with_native_stack};

#[test]
fn the_scan_sees_a_callers_locals() {
    let locals = black_box([0x5EED_CAFE_usize; 4]);
    let base = black_box(&locals).as_ptr_range().end as usize;
    assert!(thread_stack().unwrap().contains(&base));
    // SAFETY: `base` is in this frame.
    assert!(unsafe { with_native_stack(base, |_, stack| stack.ends_with(&locals)) });
}

#[test]
fn a_jump_returns_from_its_own_landing() {
    assert_eq!(with_landing(|_| 7), Some(7));
    // SAFETY: the landings are live, and the frames above them own nothing.
    let to_inner = with_landing(|_| with_landing::<(), _>(|inner| unsafe { inner.jump() }));
    assert_eq!(to_inner, Some(None));
    // SAFETY: as above.
    let to_outer = with_landing(|outer| with_landing::<(), _>(|_| unsafe { outer.jump() }));
    assert_eq!(to_outer, None);
}
