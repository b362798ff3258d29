//! Tests of the collector on cells that hold one pointer each.

mod parallel;

use crate::{CellPtr, Collection, Heap, MAX_SMALL_SIZE, SizeClass};

const SIZE: usize = 32;

fn link<'a>(cell: CellPtr) -> &'a std::cell::Cell<Option<CellPtr>> {
    // SAFETY: every test cell has a zeroed word after its header.
    unsafe { &*((cell.address() + 8) as *const _) }
}

fn allocate(heap: &mut Heap) -> CellPtr {
    heap.allocate(SizeClass::of(SIZE).unwrap()).unwrap()
}

/// Collects, and returns the size of what was newly marked.
fn collect(heap: &mut Heap, collection: Collection, roots: &[usize]) -> usize {
    let mut marker = heap.begin_collection(collection, roots.iter().copied(), |_| true);
    while let Some(cell) = marker.pop() {
        if let Some(next) = link(cell).get() {
            marker.mark(next);
        }
    }
    let marked = marker.marked_bytes();
    heap.finish_collection(marker, 0);
    marked
}

#[test]
fn every_small_size_gets_the_smallest_class_that_fits() {
    for size in 1..=MAX_SMALL_SIZE {
        let class = SizeClass::of(size).unwrap();
        let smaller = class.index().checked_sub(1).and_then(SizeClass::from_index);
        assert!(class.size() >= size && smaller.is_none_or(|smaller| smaller.size() < size));
    }
    assert_eq!(SizeClass::of(MAX_SMALL_SIZE + 1), None);
}

#[test]
fn freed_cells_are_reused_zeroed_and_kept_ones_are_skipped() {
    let mut heap = Heap::default();
    let [first, kept, third] = [(); 3].map(|()| allocate(&mut heap));
    link(first).set(Some(third));
    collect(&mut heap, Collection::Minor, &[kept.address() + 8]);
    assert_eq!([allocate(&mut heap), allocate(&mut heap)], [first, third]);
    assert_eq!(link(first).get(), None);
}

#[test]
fn short_gaps_wait_for_a_full_collection_unless_memory_is_scarce() {
    for (limit, is_spared) in [(usize::MAX, true), (64 << 10, false)] {
        let mut heap = Heap::default();
        heap.set_limit(limit);
        let cells = [(); 512].map(|()| allocate(&mut heap));
        let roots: Vec<usize> = cells.iter().step_by(8).map(|cell| cell.address() + 8).collect();
        collect(&mut heap, Collection::Minor, &roots);
        assert_eq!(cells.contains(&allocate(&mut heap)), !is_spared);
        collect(&mut heap, Collection::Full, &roots);
        assert_eq!(allocate(&mut heap), cells[1]);
    }
}

#[test]
fn interior_and_end_pointers_keep_cells() {
    for size in [SIZE, 100_000] {
        for offset in [0, 9, size] {
            let mut heap = Heap::default();
            let cell = if size == SIZE { allocate(&mut heap) } else { heap.allocate_large(size).unwrap() };
            assert_eq!(collect(&mut heap, Collection::Full, &[cell.address() + offset]), size);
        }
    }
}

#[test]
fn a_cell_that_is_not_walked_is_not_kept_by_its_neighbour() {
    let mut heap = Heap::default();
    let [before, cell] = [(); 2].map(|()| allocate(&mut heap));
    assert_eq!(before.address() + SIZE, cell.address());
    heap.begin_collection(Collection::Full, [cell.address()].into_iter(), |_| false);
    assert!(cell.is_marked() && !before.is_marked());
}

#[test]
fn stale_and_wild_words_keep_nothing() {
    let mut heap = Heap::default();
    let [kept, _, dead] = [(); 3].map(|()| allocate(&mut heap));
    collect(&mut heap, Collection::Minor, &[kept.address()]);
    let words = [dead.address(), dead.address() + 10 * SIZE, dead.address() + 100_000, 0, 1, usize::MAX];
    assert_eq!(collect(&mut heap, Collection::Full, &words), 0);
}

#[test]
fn a_remembered_owner_keeps_its_young_target() {
    let mut heap = Heap::default();
    let owner = allocate(&mut heap);
    assert!(!owner.needs_barrier());
    collect(&mut heap, Collection::Minor, &[owner.address()]);
    assert!(owner.needs_barrier());
    let target = allocate(&mut heap);
    link(owner).set(Some(target));
    heap.remember(owner);
    collect(&mut heap, Collection::Minor, &[]);
    assert!(target.is_marked() && owner.needs_barrier());
}

#[test]
fn a_tenured_cell_lasts_until_a_full_collection() {
    let mut heap = Heap::default();
    let cell = allocate(&mut heap);
    heap.tenure(cell);
    assert_eq!(collect(&mut heap, Collection::Minor, &[]), SIZE);
    assert_eq!(collect(&mut heap, Collection::Full, &[]), 0);
    assert_eq!(heap.stats().bytes_in_use, 0);
}

#[test]
fn garbage_does_not_grow_the_heap() {
    let mut heap = Heap::default();
    heap.set_limit(8 << 20);
    for _ in 0..2_000_000 {
        if let Some(collection) = heap.collection_due() {
            collect(&mut heap, collection, &[]);
        }
        allocate(&mut heap);
        assert!(heap.has_room_for(0));
    }
    assert!(heap.stats().bytes_allocated >= 2_000_000 * SIZE as u64);
    assert!(!heap.has_room_for(9 << 20));
}

#[test]
fn stress_mode_poisons_freed_cells() {
    let mut heap = Heap::default();
    heap.set_stress(true);
    let [kept, _, dead] = [(); 3].map(|()| allocate(&mut heap));
    collect(&mut heap, Collection::Minor, &[kept.address()]);
    assert_eq!((kept.header().kind.get(), dead.header().kind.get()), (0, 0xDB));
}

/// An old large cell.
fn old_table(heap: &mut Heap, size: usize) -> CellPtr {
    let table = heap.allocate_large(size).unwrap();
    collect(heap, Collection::Minor, &[table.address()]);
    table
}

#[test]
fn a_store_into_a_large_cell_is_remembered_alone() {
    let mut heap = Heap::default();
    let table = old_table(&mut heap, 1 << 20);
    let word = table.address() + 800..table.address() + 808;
    heap.remember_words(table, table, word.clone());
    let mut marker = heap.begin_collection(Collection::Minor, std::iter::empty(), |_| true);
    assert_eq!(marker.take_remembered_words(), [word]);
    assert_eq!(marker.pop(), None);
    assert!(table.needs_barrier() && !heap.has_remembered_words());
}

#[test]
fn many_stores_remember_the_whole_cell_until_the_next_collection() {
    let mut heap = Heap::default();
    let table = old_table(&mut heap, 1 << 16);
    let stores_until_remembered = |heap: &mut Heap| {
        let mut stores = 0;
        while table.needs_barrier() {
            heap.remember_words(table, table, table.address() + 8..table.address() + 16);
            stores += 1;
        }
        let mut marker = heap.begin_collection(Collection::Minor, std::iter::empty(), |_| true);
        marker.take_remembered_words();
        assert_eq!([marker.pop(), marker.pop()], [Some(table), None]);
        heap.finish_collection(marker, 0);
        stores
    };
    let first = stores_until_remembered(&mut heap);
    assert!((100..1000).contains(&first), "{first}");
    assert_eq!(stores_until_remembered(&mut heap), first);
}

#[test]
fn minor_collections_are_skipped_while_nearly_all_survives_them() {
    let mut heap = Heap::default();
    // Each chain outlives even the largest nursery, and the oldest is dropped for each new one.
    let mut chains = [0; 48];
    let mut grown = heap.stats();
    for round in 0..600 {
        // Nothing is skipped while the heap first grows.
        if round == 200 {
            grown = heap.stats();
        }
        let chain = round % chains.len();
        let mut head = None;
        for _ in 0..100_000 {
            if let Some(collection) = heap.collection_due() {
                collect(&mut heap, collection, &chains);
            }
            let cell = allocate(&mut heap);
            link(cell).set(head.replace(cell));
            chains[chain] = cell.address() + 8;
        }
    }
    let stats = heap.stats();
    let minors = stats.minor_collections - grown.minor_collections;
    let fulls = stats.full_collections - grown.full_collections;
    assert!(minors > 0 && minors < fulls, "{minors} minor and {fulls} full");
}
