//! The mapped memory that blocks are cut from.

use std::ops::Range;

use crate::block::{BLOCK_SIZE, Block, CHUNK_SIZE, FIRST_BLOCK};

/// Pages cost nothing until they are touched, so a small heap stays small. Past this many chunks, huge pages save more.
const SMALL_CHUNKS: usize = 2;

#[derive(Default)]
pub(crate) struct Arena {
    /// The start of each mapping, sorted.
    chunks: Vec<usize>,
    /// What is left of the newest chunk.
    untouched: Range<usize>,
    /// Empty blocks whose pages are resident.
    free: Vec<Block>,
    /// Empty blocks whose pages went back to the system.
    released: Vec<Block>,
}

fn blocks_of(chunk: usize) -> Range<usize> {
    chunk + FIRST_BLOCK..chunk + CHUNK_SIZE
}

impl Arena {
    /// An empty block with no marks, unless the system refuses.
    pub(crate) fn take(&mut self) -> Option<Block> {
        if let Some(block) = self.free.pop().or_else(|| self.released.pop()) {
            return Some(block);
        }
        if self.untouched.is_empty() {
            self.untouched = blocks_of(self.map_chunk()?);
        }
        let block = Block::containing(self.untouched.start);
        self.untouched.start += BLOCK_SIZE;
        Some(block)
    }

    fn map_chunk(&mut self) -> Option<usize> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: an anonymous mapping at an address of the kernel's choice disturbs nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), 2 * CHUNK_SIZE, access, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return None;
        }
        let mapped = start as usize;
        let start = (start as usize).next_multiple_of(CHUNK_SIZE);
        // SAFETY: all three ranges lie in the new mapping, which nothing uses yet.
        unsafe {
            libc::munmap(mapped as _, start - mapped);
            libc::munmap((start + CHUNK_SIZE) as _, mapped + CHUNK_SIZE - start);
            if self.chunks.len() >= SMALL_CHUNKS {
                libc::madvise(start as _, CHUNK_SIZE, libc::MADV_HUGEPAGE);
            }
        }
        self.chunks.insert(self.chunks.partition_point(|&chunk| chunk < start), start);
        Some(start)
    }

    /// Takes back a block with no marks.
    pub(crate) fn give_back(&mut self, block: Block) {
        block.assign(None);
        self.free.push(block);
    }

    /// Returns the pages of empty blocks to the system, keeping `spare_bytes` of them.
    pub(crate) fn trim(&mut self, spare_bytes: usize) {
        let keep = self.free.len().min(spare_bytes / BLOCK_SIZE);
        self.free.sort_unstable_by_key(|block| block.address());
        for neighbours in self.free[keep..].chunk_by(|a, b| a.address() + BLOCK_SIZE == b.address()) {
            // SAFETY: the blocks are mapped and hold no cell.
            unsafe { libc::madvise(neighbours[0].address() as _, neighbours.len() * BLOCK_SIZE, libc::MADV_DONTNEED) };
        }
        self.released.extend(self.free.drain(keep..));
    }

    /// The block that `address` points into, if it is one of this arena's.
    #[inline]
    pub(crate) fn find_block(&self, address: usize) -> Option<Block> {
        let chunk = self.chunks[self.chunks.partition_point(|&chunk| chunk <= address).checked_sub(1)?];
        blocks_of(chunk).contains(&address).then(|| Block::containing(address))
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        for &chunk in &self.chunks {
            // SAFETY: the chunk was mapped with this size, and its heap is going away.
            unsafe { libc::munmap(chunk as _, CHUNK_SIZE) };
        }
    }
}
