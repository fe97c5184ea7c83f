//! Measures what a call leaves on the stack.

use std::hint::black_box;
use std::ops::Range;

use crate::painted_stack::{PAINT, run_on_paint};

/// More stack than any action uses, and less than the thread of a test has.
const DEPTH: usize = 1 << 20;
/// The length of a snapshot, which leaves out the frames that take it.
const SNAPSHOT: usize = DEPTH - 4096;
const BLOCK: usize = 1024;

/// Divides a snapshot into blocks. An unoptimised build compares those far more quickly than bytes.
fn blocks() -> impl Iterator<Item = Range<usize>> {
    (0..SNAPSHOT).step_by(BLOCK).map(|start| start..start + BLOCK)
}

/// Runs `work` on a freshly painted stack, and returns a copy of that stack as `work` left it.
#[inline(never)]
fn dead_stack(work: &mut dyn FnMut()) -> Vec<u8> {
    /// Runs `work` below a gap, so that the calls that take the snapshot do not overwrite
    /// its frames.
    #[inline(never)]
    fn further_down(work: &mut dyn FnMut()) {
        let gap = black_box([0_u8; 8192]);
        work();
        black_box(&gap);
    }

    let ((), mut snapshot) = run_on_paint::<DEPTH, _>(|| further_down(work)).unwrap();
    snapshot.truncate(SNAPSHOT);
    assert!(snapshot[BLOCK..2 * BLOCK] == [PAINT; BLOCK], "the snapshot is too short");
    snapshot
}

/// Counts the bytes that `work` leaves on the stack and that depend on which secret it was given.
/// Copies of `public` do not count.
pub(crate) fn residue<S: Clone>(secrets: &[S; 2], public: &[&[u8]], work: impl Fn(&S)) -> usize {
    /// If this were inlined, the address of the chosen secret could stay in a register, which `work`
    /// would then save on the stack.
    #[inline(never)]
    fn choose<S: Clone>(slot: &mut S, secrets: &[S; 2], which: usize) {
        slot.clone_from(&secrets[which]);
    }

    let mut slot = secrets[0].clone();
    // The first secret runs twice, so that bytes which vary from run to run anyway can be ignored.
    let [first, second, again] = [0, 1, 0].map(|which| {
        choose(&mut slot, secrets, which);
        let mut stack = dead_stack(&mut || work(&slot));
        public.iter().for_each(|bytes| blank(&mut stack, bytes));
        stack
    });
    let follows = |&at: &usize| first[at] == again[at] && first[at] != second[at];
    let differs = |block: &Range<usize>| first[block.clone()] != second[block.clone()];
    blocks().filter(differs).flatten().filter(follows).count()
}

/// Overwrites each copy of `public` with zeros.
fn blank(stack: &mut [u8], public: &[u8]) {
    let is_used = |block: &Range<usize>| stack[block.clone()] != [PAINT; BLOCK];
    let used = blocks().skip(1).find(is_used).map_or(0, |block| block.start - BLOCK);
    for at in used..stack.len() - public.len() {
        if stack[at..].starts_with(public) {
            stack[at..][..public.len()].fill(0);
        }
    }
}

/// Keeps a call's result from being optimised away, and drops it in place. A move would
/// leave a copy.
macro_rules! keep {
    ($call:expr) => {{
        let result = $call;
        std::hint::black_box(&result);
    }};
}

pub(crate) use keep;
