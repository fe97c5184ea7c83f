//! Which exponent vectors are secret keys.

use core::ops::Range;

/// How a batch's bound m limits its exponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The absolute values sum to at most m.
    Signed,
    /// Each batch has one degree, whose exponent lies between 0 and m.
    Nonnegative,
    /// Each batch has one degree, whose exponent lies between −m and m and has the parity of m.
    Parity,
    /// Exactly m exponents are 1 and exactly m are −1. The others are 0.
    Balanced,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 4] = [Self::Signed, Self::Nonnegative, Self::Parity, Self::Balanced];

    /// The name in data files and listings.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Signed => "signed",
            Self::Nonnegative => "nonnegative",
            Self::Parity => "parity",
            Self::Balanced => "balanced",
        }
    }
}

/// Consecutive degrees that share a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The index of the first degree.
    pub first: u16,
    /// The number of degrees.
    pub size: u16,
    /// The bound, whose meaning the [`Rule`] gives.
    pub bound: u16,
}

impl Batch {
    /// The largest bound that the sampler's table has room for. The rule `balanced` needs no table.
    pub const MAX_BOUND: u16 = 255;

    /// The indices of the batch's degrees and exponents.
    pub const fn range(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.size as usize
    }

    /// The windows of a balanced batch, each as a batch with one step.
    ///
    /// Take the batch's steps in one direction, in ascending order. Step j has j steps below it and
    /// the others above it. Its window is the range of degrees that this leaves to it.
    pub fn windows(self) -> impl Iterator<Item = Self> {
        let Self { first, size, bound } = self;
        (0..bound).map(move |j| Self { first: first + j, size: size - bound + 1, bound: 1 })
    }
}

/// Given ascending steps with these windows, consider the degrees that none of them has. This
/// returns the fewest and the most steps that can lie below the one with this index among them.
pub fn steps_below(windows: impl Iterator<Item = Batch>, index: usize) -> (usize, usize) {
    // A step is below it exactly if at most `index` unused degrees are below the step.
    windows.enumerate().fold((0, 0), |(fewest, most), (earlier_steps, window)| {
        let is_below = |position: usize| usize::from(position - earlier_steps <= index);
        (fewest + is_below(window.range().end - 1), most + is_below(window.range().start))
    })
}

/// A set of secret keys. Degrees after the last batch have exponent 0.
#[derive(Clone, Copy, Debug)]
pub struct KeySpace<'a> {
    /// The name stored in key files.
    pub name: &'a str,
    /// What the bounds mean.
    pub rule: Rule,
    /// The batches, from the first degree on, without gaps.
    pub batches: &'a [Batch],
    /// The base-2 logarithm of the number of keys.
    pub bits: f64,
    /// The radical evaluators use radical walks for all degrees up to this one. 0 means none.
    pub radical: u32,
}
