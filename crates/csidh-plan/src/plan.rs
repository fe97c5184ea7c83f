//! The plan that an evaluator follows on one key space.

use core::ops::Range;

use crate::{Batch, Codomain, Evaluator, Split};

/// A batch as a leaf of the strategy trees: a round takes at most one of its steps.
///
/// The evaluator `balanced` has a leaf for each step in one direction. Its batch is the
/// [window](Batch::windows) of degrees that the step can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Its degrees and its number of steps.
    pub batch: Batch,
    /// How its isogenies are computed.
    pub split: Split,
}

impl Leaf {
    /// A short way to write a leaf, for the thousands that a set's emitted code has.
    pub const fn new([first, size, bound, baby, giant, rest, paired]: [u16; 7]) -> Self {
        let split = Split { baby, giant, rest, paired: paired != 0 };
        Self { batch: Batch { first, size, bound }, split }
    }
}

/// Which leaves a round may visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Every leaf that has steps left.
    Open,
    /// SIMBA: the leaves form `groups` interleaved groups, and each round visits the next group.
    /// After `passes` passes over all groups, the schedule continues as [`Self::Open`].
    Simba {
        /// σ in SIMBA-σ-κ.
        groups: usize,
        /// κ in SIMBA-σ-κ.
        passes: usize,
    },
    /// Every leaf, in a fixed number of rounds.
    Fixed {
        /// The number of rounds.
        rounds: usize,
    },
}

impl Schedule {
    /// Returns the leaves that a round may visit, as the index of the first and the stride.
    pub fn visits(self, round: usize) -> (usize, usize) {
        match self {
            Self::Simba { groups, passes } if round < groups * passes => {
                // This is `round % groups`. Both are public, but subtracting keeps division
                // instructions out of the action, as the constant-time check requires.
                let mut group = round;
                while group >= groups {
                    group = core::hint::black_box(group - groups);
                }
                (group, groups)
            }
            _ => (0, 1),
        }
    }
}

/// Everything public that an evaluator needs to know about a key space.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    /// The algorithm.
    pub evaluator: Evaluator,
    /// The degrees that are walked first, each by a radical walk.
    pub radical_walks: &'a [Batch],
    /// The other batches with a positive bound, in the order in which a round visits them.
    pub leaves: &'a [Leaf],
    /// The number of trees in `forks`. If there are more rounds than trees, the last tree
    /// is reused.
    pub trees: usize,
    /// One strategy per round, each the `leaves.len() − 1` forks of a [`Tree`].
    pub forks: &'a [u16],
    /// Which leaves each round may visit.
    pub schedule: Schedule,
    /// The formula for image curves.
    pub codomain: Codomain,
    /// The scratch space that its isogenies need, in field elements.
    pub scratch: usize,
    /// The same plan with splits and strategies at the prices of each later engine of its set. All have
    /// the same batches and schedule.
    pub variants: &'a [Plan<'a>],
}

impl<'a> Plan<'a> {
    /// The most degrees that a set may have.
    pub const MAX_DEGREES: usize = 512;

    /// The most scratch space that a plan may ask for.
    pub const MAX_SCRATCH: usize = 4096;

    /// Whether it needs code that exists only for comparison, which only integer limbs have.
    pub fn needs_study(&self) -> bool {
        self.evaluator.is_study() || self.codomain != Codomain::Edwards
    }

    /// The variant for the engine at this position in its set's list, or else this plan itself.
    pub fn for_engine(&self, position: usize) -> &Self {
        position.checked_sub(1).and_then(|index| self.variants.get(index)).unwrap_or(self)
    }

    /// Returns the strategy of a round. The plan must have at least one leaf.
    pub fn tree(&self, round: usize) -> Tree<'a> {
        let len = self.leaves.len() - 1;
        Tree::new(&self.forks[round.min(self.trees - 1) * len..][..len])
    }
}

/// A strategy: a binary tree over consecutive leaves.
///
/// Its forks are stored in preorder, each as the index of the first leaf on its right.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a> {
    first: usize,
    forks: &'a [u16],
}

impl<'a> Tree<'a> {
    /// The most right-hand subtrees that may be pending at once. Each holds a copy of the points.
    pub const MAX_DEPTH: usize = 12;

    /// The tree over leaves `0..=forks.len()`.
    pub const fn new(forks: &'a [u16]) -> Self {
        Self { first: 0, forks }
    }

    /// The indices of its leaves.
    pub const fn leaves(&self) -> Range<usize> {
        self.first..self.first + self.forks.len() + 1
    }

    /// Returns the left subtree, which is walked first, and the right subtree. A leaf gives `None`.
    pub fn children(&self) -> Option<(Self, Self)> {
        let (&middle, below) = self.forks.split_first()?;
        let middle = usize::from(middle);
        let (left, right) = below.split_at(middle - self.first - 1);
        Some((Self { first: self.first, forks: left }, Self { first: middle, forks: right }))
    }
}
