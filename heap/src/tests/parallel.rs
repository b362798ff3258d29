//! Marking with helpers, on cells that hold two pointers each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{SIZE, allocate};
use crate::{CellPtr, Collection, Heap, Marker, Worker, mark_together};

const CELLS: usize = 200_000;

/// Each test needs a helper to be free.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

fn links(cell: CellPtr) -> *mut [Option<CellPtr>; 2] {
    (cell.address() + 8) as *mut _
}

/// The root of a tree in which neighbours share a child, so that threads race for cells as well as for words of marks.
fn build(heap: &mut Heap) -> CellPtr {
    let cells: Vec<CellPtr> = (0..CELLS).map(|_| allocate(heap)).collect();
    for (index, &cell) in cells.iter().enumerate() {
        let first = index * 3 / 2 + 1;
        // SAFETY: the cell has room for both.
        unsafe { links(cell).write([cells.get(first).copied(), cells.get(first + 1).copied()]) };
    }
    cells[0]
}

struct Counter {
    marker: Marker,
    traced: usize,
    by_helpers: Arc<AtomicUsize>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Owner,
    Helper,
    PanickingHelper,
}

impl Worker for Counter {
    fn marker(&mut self) -> &mut Marker {
        &mut self.marker
    }

    fn trace(&mut self, cell: CellPtr) {
        self.traced += 1;
        if self.role != Role::Owner {
            self.by_helpers.fetch_add(1, Ordering::Relaxed);
            assert!(self.role != Role::PanickingHelper, "a planted fault");
        } else if self.by_helpers.load(Ordering::Relaxed) == 0 && self.traced > 1000 {
            // The owner dawdles until a helper has come.
            std::thread::sleep(Duration::from_micros(100));
        }
        // SAFETY: `build` has written both.
        for child in unsafe { links(cell).read() }.into_iter().flatten() {
            self.marker.mark(child);
        }
    }
}

/// Gives the marked bytes, and how many cells the owner and the helpers have traced.
fn mark(helper_role: Role) -> (usize, usize, usize) {
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    // The last test's helper may still be on its way back to the pool.
    while crate::helpers::has_tasks() {
        std::thread::yield_now();
    }
    let mut heap = Heap::default();
    let root = build(&mut heap);
    let by_helpers = Arc::new(AtomicUsize::new(0));
    let counter = |marker, role| Counter { marker, traced: 0, by_helpers: Arc::clone(&by_helpers), role };
    let marker = heap.begin_collection(Collection::Full, [root.address()].into_iter(), |_| false);
    let mut owner = counter(marker, Role::Owner);
    let helpers = (0..3).map(|_| counter(Marker::new(Collection::Full), helper_role)).collect();
    let (helpers, _) = mark_together(&mut owner, helpers);
    assert_eq!(heap.marked_cells().count(), CELLS);
    (owner.marker.marked_bytes(), owner.traced, helpers.iter().map(|helper| helper.traced).sum())
}

#[test]
fn each_cell_is_traced_by_exactly_one_thread() {
    for _ in 0..20 {
        let (bytes, by_owner, by_helpers) = mark(Role::Helper);
        assert_eq!((bytes, by_owner + by_helpers), (CELLS * SIZE, CELLS));
        assert!(by_helpers > 0);
    }
}

#[test]
fn the_panic_of_a_helper_reaches_the_owner_and_leaves_the_thread_usable() {
    let payload = catch_unwind(AssertUnwindSafe(|| mark(Role::PanickingHelper))).unwrap_err();
    assert_eq!(payload.downcast_ref::<&str>(), Some(&"a planted fault"));
    assert!(mark(Role::Helper).2 > 0);
}
