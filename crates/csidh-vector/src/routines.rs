//! The routines of one backend and one prime, as instructions.

use crate::instruction::Code;

/// What a routine does. `csidh_fp::vector::Routines` describes each job and its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Add,
    Sub,
    LooseAdd,
    LooseSub,
    LooseBoth,
    Clear,
    Widen,
    Product,
    Multiply,
    Square,
    Carry,
    FinishSum,
    Reduce,
    Exchange,
    Pack,
    Unpack,
    Swap,
    LoosePairs,
}

impl Job {
    /// The jobs for one element alone.
    pub(crate) const ADDITIONS: &[Self] =
        &[Self::Add, Self::Sub, Self::LooseAdd, Self::LooseSub, Self::LooseBoth];
    /// The jobs for any number of elements side by side.
    pub(crate) const MULTIPLIER: &[Self] = {
        use Job::{Carry, Clear, Exchange, FinishSum, Multiply, Product, Reduce, Square, Widen};
        &[Clear, Widen, Product, Multiply, Square, Carry, FinishSum, Reduce, Exchange]
    };
    /// The further jobs for two or four.
    pub(crate) const PACKING: &[Self] = &[Self::Pack, Self::Unpack, Self::Swap, Self::LoosePairs];

    /// The jobs for this many elements.
    pub(crate) fn all(ways: usize) -> impl Iterator<Item = Self> {
        Self::MULTIPLIER
            .iter()
            .chain(if ways == 1 { Self::ADDITIONS } else { Self::PACKING })
            .copied()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Routines<O> {
    /// Each routine, with its job and the number of elements that it takes side by side.
    pub(crate) all: Vec<(Job, usize, Code<O>)>,
    pub(crate) subroutines: Vec<Code<O>>,
    /// Their constants.
    pub(crate) table: Vec<u64>,
    /// The length of the work area, which is the first argument of the jobs that multiply.
    pub(crate) work_words: usize,
}

impl<O> Routines<O> {
    pub(crate) fn code(&self, job: Job, ways: usize) -> &Code<O> {
        let found = self.all.iter().find(|routine| (routine.0, routine.1) == (job, ways));
        &found.expect("every job has its routine").2
    }
}
