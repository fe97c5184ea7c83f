//! Exponent vectors, each with an evaluator that can run it.

use core::fmt;

use csidh_action::wiping;
use csidh_params::PlannedKeySpace;
use csidh_plan::Plan;
use subtle::{Choice, ConstantTimeEq};
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::key_space::MAX_EXPONENT;
use crate::secrecy::reveal_verdict;
use crate::set::require_same;
use crate::{Error, KeySpace, Name, ParameterSet};

/// One exponent for each degree of the set `P`, and the evaluator that will act with them.
///
/// Exponent +1 at an odd degree is the isogeny whose kernel lies in E(F_p). At degree 2 it is the
/// one whose kernel point is twice a point of E(F_p). Exponents are zeroized on drop and hidden
/// from `Debug`.
#[derive(Clone)]
pub struct Exponents<P: ParameterSet> {
    set: P,
    /// The key space that `values` lie in, if any.
    planned: Option<&'static PlannedKeySpace>,
    /// One of that key space's plans, or else the set's unbounded plan.
    pub(crate) plan: &'static Plan<'static>,
    values: P::Exponents,
}

impl<P: ParameterSet> Exponents<P> {
    /// Checks exponents against a key space, in constant time. Missing ones are zero.
    ///
    /// The evaluator is the key space's default.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyExponents`] and [`Error::OutOfBounds`].
    pub fn new(space: KeySpace<P>, values: &[i16]) -> Result<Self, Error> {
        wiping(|| {
            require_few_enough(space.set(), values)?;
            Self::collect(space, values.iter().copied())
        })
    }

    /// Takes public exponents up to ±[`MAX_EXPONENT`], for the evaluator `vartime`.
    ///
    /// Missing ones are zero.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyExponents`] and [`Error::ExponentTooLarge`].
    pub fn unbounded_vartime(set: P, values: &[i16]) -> Result<Self, Error> {
        require_few_enough(set, values)?;
        if !values.iter().all(|value| (-MAX_EXPONENT..=MAX_EXPONENT).contains(value)) {
            return Err(Error::ExponentTooLarge);
        }
        let plan = &set.data().unbounded;
        let mut exponents = Self { set, planned: None, plan, values: P::ZERO_EXPONENTS };
        exponents.as_mut_slice()[..values.len()].copy_from_slice(values);
        Ok(exponents)
    }

    /// Draws the exponents that [`SecretKey::from_seed`](crate::SecretKey::from_seed) would. Toy
    /// sets are accepted too.
    pub fn from_seed(space: KeySpace<P>, seed: &[u8; 32]) -> Self {
        wiping(|| Self::expand(space, seed))
    }

    /// Chooses another of their key space's [evaluators](KeySpace::evaluators).
    ///
    /// Every evaluator gives the same curve. Its time depends on the exponents exactly when its
    /// name contains `vartime`.
    ///
    /// # Errors
    ///
    /// [`Error::UnsuitableEvaluator`], whose message lists the suitable evaluators.
    pub fn with_evaluator(self, name: &str) -> Result<Self, Error> {
        // Cloning lets `self` be dropped, and so zeroized, where the caller put it.
        wiping(|| Ok(Self { plan: self.plan_of(name)?, ..self.clone() }))
    }

    /// Negates every exponent, in constant time. The result undoes the action of these exponents.
    ///
    /// It keeps their key space and their evaluator.
    ///
    /// # Errors
    ///
    /// Returns [`Error::OutOfBounds`] under the rule `nonnegative`, unless all exponents are zero.
    pub fn negated(&self) -> Result<Self, Error> {
        wiping(|| {
            let mut negated = self.clone();
            negated.as_mut_slice().iter_mut().for_each(|value| *value = value.wrapping_neg());
            if let Some(space) = self.key_space() {
                negated.require_in(space)?;
            }
            Ok(negated)
        })
    }

    /// Adds two exponent vectors in constant time, and checks the sum against a key space.
    ///
    /// The sum has that key space's default evaluator. Whether it fits becomes public, so secret
    /// exponents need a key space that holds every possible sum. Where there is none,
    /// [`Curve::act_in_turn`](super::Curve::act_in_turn) reaches the same curve.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`] and [`Error::OutOfBounds`].
    pub fn sum_in(&self, other: &Self, space: KeySpace<P>) -> Result<Self, Error> {
        wiping(|| {
            require_same(space.set(), self.set)?;
            Self::collect(space, self.sums(other)?)
        })
    }

    /// Adds two public exponent vectors. The sum has no key space, and the evaluator `vartime`.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`], and [`Error::ExponentTooLarge`] for a sum beyond ±[`MAX_EXPONENT`].
    pub fn sum_vartime(&self, other: &Self) -> Result<Self, Error> {
        let mut values = P::ZERO_EXPONENTS;
        values.as_mut().iter_mut().zip(self.sums(other)?).for_each(|(value, sum)| *value = sum);
        Self::unbounded_vartime(self.set, &values.as_ref()[..self.set.degrees().len()])
    }

    /// The name of the evaluator.
    pub fn evaluator(&self) -> &'static str {
        self.plan.evaluator.name()
    }

    /// The key space, unless the exponents are unbounded.
    pub fn key_space(&self) -> Option<KeySpace<P>> {
        self.planned.map(|planned| KeySpace { set: self.set, planned })
    }

    /// The parameter set.
    pub fn set(&self) -> P {
        self.set
    }

    /// The exponents, in the order of [`ParameterSet::degrees`].
    pub fn as_slice(&self) -> &[i16] {
        &self.values.as_ref()[..self.set.degrees().len()]
    }

    /// [`Self::from_seed`] for a caller that wipes the stack.
    pub(crate) fn expand(space: KeySpace<P>, seed: &[u8; 32]) -> Self {
        let mut exponents = Self::zero(space);
        let values = exponents.as_mut_slice();
        csidh_action::sample(space.set().name(), &space.planned.space, seed, values);
        exponents
    }

    /// [`Self::new`] for a caller that has no more values than degrees.
    pub(crate) fn collect(
        space: KeySpace<P>,
        values: impl Iterator<Item = i16>,
    ) -> Result<Self, Error> {
        let mut exponents = Self::zero(space);
        for (exponent, value) in exponents.as_mut_slice().iter_mut().zip(values) {
            *exponent = value;
        }
        exponents.require_in(space)?;
        Ok(exponents)
    }

    fn require_in(&self, space: KeySpace<P>) -> Result<(), Error> {
        // Safe to reveal: every valid key lies in its key space. For a sum or a negation, this is
        // the answer that the caller asked for.
        if reveal_verdict(self.lie_in(space)) {
            Ok(())
        } else {
            Err(Error::OutOfBounds { key_space: space.name() })
        }
    }

    fn sums(&self, other: &Self) -> Result<impl Iterator<Item = i16>, Error> {
        require_same(self.set, other.set)?;
        // No exponent is near the limits of its type. A checked addition would branch on secrets.
        Ok(self.as_slice().iter().zip(other.as_slice()).map(|(a, b)| a.wrapping_add(*b)))
    }

    /// Their own plan, or their key space's default if their own would leak the starting curve.
    pub(crate) fn plan_for_secret_curve(&self) -> &'static Plan<'static> {
        match self.planned {
            Some(planned) if self.plan.evaluator.needs_public_curve() => &planned.plans[0],
            _ => self.plan,
        }
    }

    /// The same exponents, with their set as another type.
    pub(crate) fn cast<Q: ParameterSet>(&self, set: Q) -> Exponents<Q> {
        let Self { planned, plan, .. } = *self;
        let mut exponents = Exponents { set, planned, plan, values: Q::ZERO_EXPONENTS };
        exponents.as_mut_slice().copy_from_slice(self.as_slice());
        exponents
    }

    pub(crate) fn lie_in(&self, space: KeySpace<P>) -> Choice {
        csidh_action::contains(&space.planned.space, self.as_slice())
    }

    pub(crate) fn are_all_zero(&self) -> Choice {
        self.as_slice().iter().fold(0, |any, value| any | value).ct_eq(&0)
    }

    pub(crate) fn plan_of(&self, name: &str) -> Result<&'static Plan<'static>, Error> {
        let unbounded = core::slice::from_ref(&self.set.data().unbounded);
        let plans = self.planned.map_or(unbounded, |planned| planned.plans);
        plans.iter().find(|plan| plan.evaluator.name() == name).ok_or_else(|| {
            Error::UnsuitableEvaluator {
                set: self.set.name(),
                key_space: self.key_space().map(KeySpace::name),
                name: Name::of_argument(name.as_bytes()),
                known: crate::key_space::KeySpaces::of(self.set),
            }
        })
    }

    /// All zeros, for the caller to fill in. Zero itself lies outside `balanced` and some `parity` key spaces.
    fn zero(KeySpace { set, planned }: KeySpace<P>) -> Self {
        Self { set, planned: Some(planned), plan: &planned.plans[0], values: P::ZERO_EXPONENTS }
    }

    fn as_mut_slice(&mut self) -> &mut [i16] {
        &mut self.values.as_mut()[..self.set.degrees().len()]
    }
}

fn require_few_enough(set: impl ParameterSet, values: &[i16]) -> Result<(), Error> {
    let (degrees, found) = (set.degrees().len(), values.len());
    if found <= degrees { Ok(()) } else { Err(Error::TooManyExponents { degrees, found }) }
}

impl<P: ParameterSet> Drop for Exponents<P> {
    fn drop(&mut self) {
        self.values.zeroize();
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for Exponents<P> {}

impl<P: ParameterSet> fmt::Debug for Exponents<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exponents")
            .field("set", &self.set.name())
            .field("evaluator", &self.evaluator())
            .finish_non_exhaustive()
    }
}
