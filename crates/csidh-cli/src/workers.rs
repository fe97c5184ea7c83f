//! The threads that commands run on, and the wiping of their stacks.

use std::num::NonZero;
use std::panic;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};

use csidh_nike::__shared::wiping_frames;

use crate::failure::{Failure, Result};
use crate::progress;

/// The size of the stack that commands run on, which is the usual size of the main stack on Linux.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Runs `work`, and then overwrites its stack frames. Moving a key leaves a copy in such a frame,
/// and dropping the key does not zeroize that copy.
pub(crate) fn wiping<T>(work: impl FnOnce() -> T) -> T {
    wiping_frames::<{ 256 << 10 }, T>(work)
}

/// Runs `work` on every file, spread over the cores. Returns all results in the order of the
/// files, or else every failure.
///
/// A result is moved between threads, so it must keep any secret on the heap.
pub(crate) fn for_each<'a, F: Sync, T: Send + Sync>(
    files: &'a [F],
    work: impl Fn(&'a F) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let outcomes = Vec::from_iter(files.iter().map(|_| OnceLock::new()));
    let (next, bar) = (AtomicUsize::new(0), progress::bar(files.len() as u64));
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for turn in turns.take_while(|&turn| turn < files.len()) {
            outcomes[turn].get_or_init(|| wiping(|| work(&files[turn])));
            bar.inc(1);
        }
    };
    bar.tick();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        // If the system allows no more threads, the others take their share.
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns);
        let helpers = Vec::from_iter((1..cores.min(files.len())).flat_map(spawn));
        take_turns();
        helpers.into_iter().for_each(join);
    });

    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome.into_inner().expect("every file had its turn") {
            Ok(result) => results.push(result),
            Err(failure) => failures.push(failure),
        }
    }
    if failures.is_empty() { Ok(results) } else { Err(Failure::Several(failures)) }
}

/// Waits until a thread is gone, and so can take no signal. The end of a scope waits only for its
/// work.
pub(crate) fn join(thread: ScopedJoinHandle<'_, ()>) {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
}
