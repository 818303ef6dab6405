//! Growing the wasm's memory in steps that grow with it.
//!
//! The allocator asks for 64 KiB at a time, and each request makes V8 replace the memory's buffer and think about
//! collecting garbage. A simulation that keeps its traces spent most of its time on that.

use std::cell::Cell;

const PAGE_BYTES: usize = 64 * 1024;
const BYTES_PER_INPUT_BYTE: usize = 4;

thread_local! {
    static PAGES: Cell<usize> = const { Cell::new(0) };
}

/// If the memory has had to grow since the last call, grows it by a further eighth.
pub fn keep() {
    let pages = core::arch::wasm32::memory_size::<0>();
    if PAGES.replace(pages) != pages {
        reserve(pages / 8 * PAGE_BYTES);
        PAGES.set(core::arch::wasm32::memory_size::<0>());
    }
}

/// Obtains in one step about what reading a document of `input_bytes` will allocate.
pub fn for_reading(input_bytes: usize) {
    reserve(input_bytes.saturating_mul(BYTES_PER_INPUT_BYTE));
    keep();
}

/// What the allocator obtains for this stays with it. If there is no more to be had, there is no harm done.
fn reserve(bytes: usize) {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(bytes);
    std::hint::black_box(block);
}
