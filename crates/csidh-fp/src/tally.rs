//! Counts the calls of the routines that multiply, so that a check can see which backend really ran.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Backend;

static CALLS: [[AtomicU64; 3]; Backend::ALL.len()] =
    [const { [const { AtomicU64::new(0) }; 3] }; _];

#[inline(always)]
pub(crate) fn record(backend: Backend, ways: usize) {
    CALLS[backend as usize][ways / 2].fetch_add(1, Relaxed);
}

/// The calls on one, two and four elements that this process has made since the last time it asked.
pub fn take(backend: Backend) -> [u64; 3] {
    CALLS[backend as usize].each_ref().map(|count| count.swap(0, Relaxed))
}
