//! Runs calls of the library inside a host program that is written in another language.
//!
//! An action needs up to 1 MiB of stack, and a host may have left as little as a tenth of that. So
//! the call moves to a stack of its own. It stays on the caller's thread, since a hidden thread
//! would outlive a caller that is cancelled or that jumps away.

#![no_std]

#[cfg(panic = "unwind")]
extern crate std;

mod interruptions;
#[cfg(switches_stacks)]
mod stack;

use core::fmt;

use csidh_nike::__shared::{stack_bytes, wiping};
use csidh_nike::AnySet;

pub use crate::interruptions::without_cancellation;
use crate::interruptions::{Caught, uninterrupted};

/// The stack for everything but field arithmetic: key files, hashes, X25519 and the binding itself.
const CALL_BYTES: usize = 64 << 10;

/// The stack for a profiler's signal handler, and for the registers that the system saves for it.
const HANDLER_BYTES: usize = 64 << 10;

/// An unoptimised build copies its values from frame to frame.
const FRAME_GROWTH: usize = if cfg!(debug_assertions) { 8 } else { 1 };

/// The system refused the memory for a stack, so the work was not begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoStack;

impl fmt::Display for NoStack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the system refused the memory for a stack")
    }
}

impl core::error::Error for NoStack {}

/// Runs `work` on a stack that is large enough for an action on `set`, and wipes what it leaves
/// behind. Without a set, `work` must do no field arithmetic.
///
/// Signals and a cancellation of the thread wait until that stack has been freed. A handler that
/// jumps away would leak it with its secrets, and a garbage collector would not recognise it.
///
/// `work` must not call back into the host, whose runtime may check which stack it is on. Its
/// result passes through the caller's stack, so any secret in it must lie behind a pointer.
/// A panic in `work` goes on in the caller.
pub fn on_large_stack<T>(set: Option<AnySet>, work: impl FnOnce() -> T) -> Result<T, NoStack> {
    run(stack::on_mapped, set, work)
}

/// Does what [`on_large_stack`] does, for a caller that cannot report a lack of memory. If the
/// system refuses a stack, the call waits for its turn on one that is reserved for highctidh's sets.
pub fn on_certain_stack<T>(set: AnySet, work: impl FnOnce() -> T) -> Result<T, NoStack> {
    let switch: Switch = |bytes, work| {
        stack::on_mapped(bytes, work).or_else(|NoStack| stack::on_reserved(bytes, work))
    };
    run(switch, Some(set), work)
}

/// Runs work on a stack of this many bytes.
type Switch = fn(usize, &mut dyn FnMut()) -> Result<(), NoStack>;

fn run<T>(switch: Switch, set: Option<AnySet>, work: impl FnOnce() -> T) -> Result<T, NoStack> {
    let bytes = FRAME_GROWTH * (set.map_or(0, stack_bytes) + CALL_BYTES) + HANDLER_BYTES;
    let outcome = uninterrupted(|| {
        let (mut work, mut outcome) = (Some(work), None);
        // A panic must not unwind from one stack into the other.
        switch(bytes, &mut || outcome = work.take().map(|work| Caught::from(|| wiping(work))))?;
        Ok(outcome.expect("the work has run"))
    });
    outcome.map(Caught::resume)
}

/// Here the caller's own stack must be large enough.
#[cfg(not(switches_stacks))]
mod stack {
    pub(crate) use on_mapped as on_reserved;

    pub(crate) fn on_mapped(_: usize, work: &mut dyn FnMut()) -> Result<(), super::NoStack> {
        work();
        Ok(())
    }
}
