//! Reading the stack, and leaving it in one jump.

use std::hint::black_box;

use fanjet_platform::fiber::{Fiber, Stack};
use fanjet_platform::landing::with_landing;
use fanjet_platform::stack::{Room, room, with_native_stack};

#[test]
fn the_scan_sees_a_callers_locals() {
    let locals = black_box([0x5EED_CAFE_usize; 4]);
    let base = black_box(&locals).as_ptr_range().end as usize;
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

#[test]
fn a_fiber_stops_halfway_and_knows_its_room() {
    const SIZE: usize = 64 << 20;
    let has_the_fibers_room = || matches!(room(), Room::Bytes(left) if (SIZE / 2..=SIZE).contains(&left));
    let mut fiber = Fiber::new(Stack::new(SIZE).unwrap(), |suspender| {
        let before = has_the_fibers_room();
        // SAFETY: this is that fiber, and it stays on this thread.
        unsafe { suspender.suspend() };
        before && has_the_fibers_room()
    });
    assert_eq!(fiber.resume(), None);
    assert!(matches!(room(), Room::Bytes(_)) && !has_the_fibers_room());
    assert_eq!(fiber.resume(), Some(true));
}
