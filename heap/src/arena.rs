//! The mapped memory that blocks are cut from.

use std::ops::Range;
use std::sync::Mutex;

use fanjet_platform::memory::{self, Mapping};
use fanjet_platform::system::page_size;

use crate::block::{BLOCK_SIZE, Block, CHUNK_SIZE, FIRST_BLOCK};

/// Pages cost nothing until they are touched, so a small heap stays small. Past this many chunks, huge pages save more.
const SMALL_CHUNKS: usize = 2;
/// A heap that has touched no more than this leaves its chunk to the next, which then has no pages to fault in.
const MAX_SPARE_BYTES: usize = 512 << 10;

/// Nothing waits for the lock, so a `fork` may copy it in any state.
static SPARE_CHUNK: Mutex<Option<Mapping>> = Mutex::new(None);

#[derive(Default)]
pub(crate) struct Arena {
    /// Sorted by address.
    chunks: Vec<Mapping>,
    /// What is left of the newest chunk.
    untouched: Range<usize>,
    /// Empty blocks whose pages are resident.
    free: Vec<Block>,
    /// Empty blocks whose pages went back to the system, unless they share one with other blocks.
    released: Vec<Block>,
    /// The fewest that `free` has held since it was last trimmed.
    unneeded: usize,
}

fn blocks_of(chunk: usize) -> Range<usize> {
    chunk + FIRST_BLOCK..chunk + CHUNK_SIZE
}

impl Arena {
    /// An empty block with no marks, unless the system refuses.
    pub(crate) fn take(&mut self) -> Option<Block> {
        let reused = self.free.pop().or_else(|| self.released.pop());
        self.unneeded = self.unneeded.min(self.free.len());
        if let Some(block) = reused {
            return Some(block);
        }
        if self.untouched.is_empty() {
            self.untouched = blocks_of(self.map_chunk()?);
        }
        let block = Block::containing(self.untouched.start);
        self.untouched.start += BLOCK_SIZE;
        Some(block)
    }

    /// The resident block that [`Self::take`] would give.
    pub(crate) fn next_free(&self) -> Option<Block> {
        self.free.last().copied()
    }

    fn map_chunk(&mut self) -> Option<usize> {
        let spare =
            if self.chunks.is_empty() { SPARE_CHUNK.try_lock().ok().and_then(|mut it| it.take()) } else { None };
        let chunk = spare.or_else(|| Mapping::aligned(CHUNK_SIZE).ok())?;
        if self.chunks.len() >= SMALL_CHUNKS {
            chunk.prefer_huge_pages();
        }
        let start = chunk.start();
        self.chunks.insert(self.chunks.partition_point(|other| other.start() < start), chunk);
        Some(start)
    }

    /// Takes back a block with no marks.
    pub(crate) fn give_back(&mut self, block: Block) {
        block.assign(None);
        self.free.push(block);
    }

    /// Returns to the system the pages of as many empty blocks as were not needed since the last time. A program that
    /// builds and drops a large structure again and again would otherwise fault them all in each time. It keeps at least
    /// `spare_bytes`.
    pub(crate) fn trim(&mut self, spare_bytes: usize) {
        let keep = self.free.len().min((spare_bytes / BLOCK_SIZE).max(self.free.len() - self.unneeded));
        self.free.sort_unstable_by_key(|block| block.address());
        let mut unneeded = self.free.split_off(keep);
        // A page can hold several blocks, and goes back with the last of them.
        if page_size() > BLOCK_SIZE && !unneeded.is_empty() {
            unneeded.append(&mut self.released);
            unneeded.sort_unstable_by_key(|block| block.address());
        }
        for neighbours in unneeded.chunk_by(|a, b| a.address() + BLOCK_SIZE == b.address()) {
            let start = neighbours[0].address();
            // SAFETY: the blocks are mapped and hold no cell.
            unsafe { memory::release(start..start + neighbours.len() * BLOCK_SIZE) };
        }
        self.released.append(&mut unneeded);
        self.unneeded = keep;
    }

    /// From the lowest chunk to the end of the highest.
    pub(crate) fn span(&self) -> Option<Range<usize>> {
        Some(self.chunks.first()?.start()..self.chunks.last()?.start() + CHUNK_SIZE)
    }

    /// The block that `address` points into, if it is one of this arena's.
    #[inline]
    pub(crate) fn find_block(&self, address: usize) -> Option<Block> {
        let index = self.chunks.partition_point(|chunk| chunk.start() <= address).checked_sub(1)?;
        blocks_of(self.chunks[index].start()).contains(&address).then(|| Block::containing(address))
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        let [chunk] = &self.chunks[..] else { return };
        let touched = blocks_of(chunk.start()).start..self.untouched.start;
        if touched.len() <= MAX_SPARE_BYTES
            && let Ok(mut spare) = SPARE_CHUNK.try_lock()
        {
            for block in touched.step_by(BLOCK_SIZE).map(Block::containing) {
                block.clear_marks();
                block.assign(None);
                block.set_allocated_end(block.address());
            }
            *spare = self.chunks.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes<'a>(block: Block) -> &'a mut [u8] {
        // SAFETY: the test's arena outlives the slice, and only one is made at a time.
        unsafe { std::slice::from_raw_parts_mut(block.address() as *mut u8, BLOCK_SIZE) }
    }

    fn release(arena: &mut Arena, blocks: &[Block]) {
        blocks.iter().for_each(|&block| arena.give_back(block));
        // The first finds that they are not needed.
        arena.trim(0);
        arena.trim(0);
    }

    /// The emulated tests also run this with pages of 16 and 64 KB.
    #[test]
    fn pages_go_back_with_their_last_block_and_no_sooner() {
        if let Ok(emulated) = std::env::var("QEMU_PAGESIZE") {
            assert_eq!(page_size().to_string(), emulated);
        }
        let mut arena = Arena::default();
        let all = std::iter::repeat_with(|| arena.take().unwrap());
        let blocks: Vec<_> = all.skip_while(|block| !block.address().is_multiple_of(page_size())).take(32).collect();
        blocks.iter().for_each(|&block| bytes(block).fill(1));
        let (live, dead): (Vec<_>, Vec<_>) = blocks.iter().partition(|block| block.address() / BLOCK_SIZE % 7 == 3);
        release(&mut arena, &dead);
        assert!(live.iter().all(|&block| bytes(block).iter().all(|&byte| byte == 1)));
        release(&mut arena, &live);
        assert!(blocks.iter().all(|&block| bytes(block).iter().all(|&byte| byte == 0)));
    }
}
