//! Counts the operations of the fields on integer limbs.

extern crate std;

use core::cell::Cell;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Numbers of field operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Products, whether reduced at once or later in a sum.
    pub mul: u64,
    /// Squarings.
    pub sqr: u64,
    /// Additions and subtractions.
    pub add: u64,
}

/// The number of calls of [`measure`] that are running. While it is zero, a routine only reads it.
static MEASURING: AtomicUsize = AtomicUsize::new(0);

std::thread_local! {
    static COUNTS: Cell<Counts> = const { Cell::new(Counts { mul: 0, sqr: 0, add: 0 }) };
}

/// Counts the operations on integer limbs that this thread does during `work`.
///
/// A vector backend is not counted. Its idle ways are no operations of the mathematics.
pub fn measure(work: impl FnOnce()) -> Counts {
    let before = COUNTS.get();
    MEASURING.fetch_add(1, Relaxed);
    work();
    MEASURING.fetch_sub(1, Relaxed);
    let after = COUNTS.get();
    Counts { mul: after.mul - before.mul, sqr: after.sqr - before.sqr, add: after.add - before.add }
}

/// Adds the operations of one routine to this thread's counts, if any thread is measuring.
#[inline(always)]
pub(crate) fn record(mul: u64, sqr: u64, add: u64) {
    #[cold]
    fn add_to_counts(mul: u64, sqr: u64, add: u64) {
        let old = COUNTS.get();
        COUNTS.set(Counts { mul: old.mul + mul, sqr: old.sqr + sqr, add: old.add + add });
    }

    if MEASURING.load(Relaxed) > 0 {
        add_to_counts(mul, sqr, add);
    }
}
