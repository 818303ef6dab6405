//! Keeping room in the wasm's memory: growing it in steps that grow with it, and telling when it is nearly full.
//!
//! The allocator asks for 64 KiB at a time, and each request makes V8 replace the memory's buffer and think about
//! collecting garbage. A simulation that keeps its traces spent most of its time on that. So whatever can allocate much
//! in one call also calls [`keep`] as it goes.

use std::cell::Cell;

use crate::limits::MEMORY_MIB;

const MIB: usize = 1024 * 1024;
const PAGE_BYTES: usize = 64 * 1024;
const LIMIT_PAGES: usize = MEMORY_MIB * (MIB / PAGE_BYTES);
const BYTES_PER_INPUT_BYTE: usize = 4;

thread_local! {
    static PAGES: Cell<usize> = const { Cell::new(0) };
}

/// If the memory has had to grow since the last call, grows it by a further eighth.
#[inline(never)]
pub fn keep() {
    let size = pages();
    if PAGES.get() != size {
        // It stops short of the limit, beyond which `has_memory` has to search.
        let below_limit = if size < LIMIT_PAGES { (LIMIT_PAGES - size).saturating_sub(2) } else { size };
        reserve((size / 8).min(below_limit) * PAGE_BYTES);
        PAGES.set(pages());
    }
}

#[cfg(target_arch = "wasm32")]
fn pages() -> usize {
    core::arch::wasm32::memory_size::<0>()
}

/// Elsewhere, growing is the system's business.
#[cfg(not(target_arch = "wasm32"))]
fn pages() -> usize {
    0
}

/// Obtains in one step about what reading a document of `input_bytes` will allocate.
pub fn for_reading(input_bytes: usize) {
    reserve(input_bytes.saturating_mul(BYTES_PER_INPUT_BYTE));
    keep();
}

/// Like [`keep`], and says whether less than [`MEMORY_MIB`] is in use.
pub fn has_memory() -> bool {
    const ADDRESSABLE_MIB: usize = 4096;
    // Blocks, since what is free need not be in one piece.
    const BLOCK_MIB: usize = 64;
    if pages() < LIMIT_PAGES {
        keep();
        return true;
    }
    // Memory never shrinks, so only trying for the rest of it tells how much is free.
    let blocks = (MEMORY_MIB..ADDRESSABLE_MIB).step_by(BLOCK_MIB).map(|_| reserve(BLOCK_MIB * MIB));
    blocks.collect::<Option<Vec<_>>>().is_some()
}

/// A block of `bytes`, if there is one to be had. What the allocator obtains for it stays with the allocator.
fn reserve(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok().map(|()| std::hint::black_box(block))
}
