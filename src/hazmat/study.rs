//! Curves that travel with a point, as two published variants of CSIDH have them.

use csidh_action::{Study, wiping};
use csidh_plan::Evaluator;

use super::{Curve, Exponents};
use crate::error::require_length;
use crate::set::require_same;
use crate::{Bytes, Error, KeySpace, ParameterSet};

/// The public key (A, u) of Chi-Domínguez and Rodríguez-Henríquez, *Optimal strategies for CSIDH*,
/// section 5.3.
///
/// Elligator maps u to a point on the curve and one on its twist, both of full order, so an action
/// needs no randomness and does the same operations for every key. It needs the `study` feature
/// and a set with the evaluator `full-torsion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FullTorsionCurve<P: ParameterSet> {
    curve: Curve<P>,
    u: u64,
}

impl<P: ParameterSet> FullTorsionCurve<P> {
    /// Searches for the smallest u. The curve must be public.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`], and [`Error::Torsion`] if the search finds none.
    pub fn find_vartime(curve: Curve<P>) -> Result<Self, Error> {
        require_evaluator(curve.set, Evaluator::FullTorsion)?;
        let u =
            study(curve.set).find_full_torsion_vartime(curve.as_bytes()).ok_or(Error::Torsion)?;
        Ok(Self { curve, u })
    }

    /// Validates a peer's u. The curve must be public.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] and [`Error::Torsion`].
    pub fn new(curve: Curve<P>, u: u64) -> Result<Self, Error> {
        require_evaluator(curve.set, Evaluator::FullTorsion)?;
        if !study(curve.set).is_full_torsion_vartime(curve.as_bytes(), u) {
            return Err(Error::Torsion);
        }
        Ok(Self { curve, u })
    }

    /// The curve A.
    pub fn curve(&self) -> &Curve<P> {
        &self.curve
    }

    /// Elligator's input u.
    pub fn u(&self) -> u64 {
        self.u
    }

    /// Acts on the curve with the evaluator `full-torsion`, which here need not search for u.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`] and [`Error::UnsuitableEvaluator`].
    pub fn act(&self, exponents: &Exponents<P>) -> Result<Curve<P>, Error> {
        wiping(|| {
            require_same(exponents.set(), self.curve.set)?;
            let plan = exponents.plan_of(Evaluator::FullTorsion.name())?;
            let (mut image, values) = (self.curve.clone(), exponents.as_slice());
            study(image.set).act_full_torsion(plan, image.as_mut_bytes(), self.u, values);
            Ok(image)
        })
    }
}

/// A curve with a point of order 2 other than (0, 0), as in Heo, Kim, Yoon, Park and Hong,
/// *Optimized CSIDH Implementation Using a 2-torsion Point*.
///
/// The point travels with the curve, which saves each action a square root. Which of the two such
/// points arrives may say something about the exponents. It needs the `study` feature and a set
/// with the evaluator `two-torsion-vartime`.
#[derive(Clone, Debug)]
pub struct TwoTorsionCurve<P: ParameterSet> {
    curve: Curve<P>,
    x: Bytes,
}

impl<P: ParameterSet> TwoTorsionCurve<P> {
    /// Computes the point. The curve must be public.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`].
    pub fn find(curve: Curve<P>) -> Result<Self, Error> {
        require_evaluator(curve.set, Evaluator::TwoTorsionVartime)?;
        let mut x = Bytes::new();
        study(curve.set).two_torsion(curve.as_bytes(), x.0.grow(curve.set.curve_len()));
        Ok(Self { curve, x })
    }

    /// Validates a peer's point: a root of x² + Ax + 1, in little-endian bytes. The curve
    /// must be public.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`], [`Error::Length`] and [`Error::Torsion`].
    pub fn new(curve: Curve<P>, x: &[u8]) -> Result<Self, Error> {
        require_evaluator(curve.set, Evaluator::TwoTorsionVartime)?;
        require_length(curve.set.curve_len(), x.len())?;
        if !study(curve.set).is_two_torsion(curve.as_bytes(), x) {
            return Err(Error::Torsion);
        }
        Ok(Self { curve, x: Bytes::copy_of(x) })
    }

    /// The curve A.
    pub fn curve(&self) -> &Curve<P> {
        &self.curve
    }

    /// The point's x-coordinate, as [`Self::new`] reads it.
    pub fn x(&self) -> &[u8] {
        self.x.as_bytes()
    }

    /// Acts on the curve and maps the point along with it. The time depends on the exponents.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`] and [`Error::UnsuitableEvaluator`].
    pub fn act_vartime(&self, exponents: &Exponents<P>) -> Result<Self, Error> {
        require_same(exponents.set(), self.curve.set)?;
        let plan = exponents.plan_of(Evaluator::TwoTorsionVartime.name())?;
        let Self { mut curve, mut x } = self.clone();
        let values = exponents.as_slice();
        study(curve.set).act_two_torsion_vartime(plan, curve.as_mut_bytes(), &mut x.0, values);
        Ok(Self { curve, x })
    }
}

/// The study evaluators of a set that has passed [`require_evaluator`].
fn study(set: impl ParameterSet) -> &'static dyn Study {
    set.data().study.expect("the set has a study evaluator")
}

fn require_evaluator(set: impl ParameterSet, evaluator: Evaluator) -> Result<(), Error> {
    if set.key_spaces().flat_map(KeySpace::evaluators).any(|name| name == evaluator.name()) {
        return Ok(());
    }
    Err(Error::Unsupported { by: evaluator.name(), set: set.name() })
}
