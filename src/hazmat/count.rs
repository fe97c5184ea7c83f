//! Counting the field operations of an action.

use csidh_action::wiping;

use super::{Curve, Exponents};
use crate::set::require_same;
use crate::{Error, ParameterSet};

/// The numbers of operations in F_p that an action took. It needs the `count` feature.
///
/// Inversions and roots count as the products and squarings that compute them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Counts {
    /// Multiplications.
    pub mul: u64,
    /// Squarings.
    pub sqr: u64,
    /// Additions and subtractions.
    pub add: u64,
}

impl<P: ParameterSet> Curve<P> {
    /// Acts as [`Self::act`] does, and counts the field operations. It needs the `count` feature.
    ///
    /// The counts depend on the random points, which `seed` chooses. The same curve, exponents,
    /// evaluator and seed give the same counts on every machine, though not in every release. For
    /// a mean, run through many seeds.
    ///
    /// ```
    /// # #[cfg(feature = "csidh-512")] {
    /// use csidh_nike::Csidh512;
    /// use csidh_nike::hazmat::{Curve, Exponents};
    ///
    /// let exponents = Exponents::unbounded_vartime(Csidh512, &[2, 0, 1])?;
    /// let (_, counts) = Curve::base(Csidh512).count_operations(&exponents, 7)?;
    /// println!("{}M + {}S", counts.mul, counts.sqr);
    /// # }
    /// # Ok::<(), csidh_nike::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Self::act`].
    pub fn count_operations(
        &self,
        exponents: &Exponents<P>,
        seed: u64,
    ) -> Result<(Self, Counts), Error> {
        wiping(|| {
            require_same(exponents.set(), self.set)?;
            let (engine, seed, mut image) =
                (self.set.data().integer_engine(), seed.to_le_bytes(), self.clone());
            let csidh_fp::count::Counts { mul, sqr, add } = csidh_fp::count::measure(|| {
                engine.act(exponents.plan, image.as_mut_bytes(), exponents.as_slice(), &seed);
            });
            Ok((image, Counts { mul, sqr, add }))
        })
    }
}
