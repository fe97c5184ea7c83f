//! Which giant steps of √élu belong to the kernel of a secret degree.

use csidh_curve::OneOf;
use csidh_plan::Split;
use subtle::{Choice, ConstantTimeGreater};

/// The giant steps that fit the chosen degree are *real*, and come first. The others are *spare*.
#[derive(Clone, Copy)]
pub(crate) struct RealGiants {
    /// How many are real for every candidate. This is public.
    certain: usize,
    /// How many are real. This is secret.
    count: u32,
}

impl RealGiants {
    /// Counts them by comparisons, since a division could take a time that follows the degree.
    pub(crate) fn new(degree: &OneOf<'_>, split: Split) -> Self {
        let giants = usize::from(split.giant);
        let certain = (0..giants).take_while(|&i| degree.smallest() > split.reach(i)).count();
        let is_real = |i| u32::from(degree.chosen().prime.ct_gt(&split.reach(i)).unwrap_u8());
        Self {
            certain,
            count: (certain..giants).map(is_real).fold(certain as u32, u32::wrapping_add),
        }
    }

    /// The secret number of real giant steps.
    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Whether the giant step with this index is spare, or `None` if it is for no candidate.
    pub(crate) fn is_spare(self, index: usize) -> Option<Choice> {
        (index >= self.certain).then(|| !self.count.ct_gt(&(index as u32)))
    }
}
