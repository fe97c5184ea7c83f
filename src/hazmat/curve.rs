//! Valid curves, and the action on them.

use core::fmt;

use csidh_action::{Conversions, wiping};
use csidh_plan::Level;
use rand_core::CryptoRng;
use subtle::{Choice, ConstantTimeEq};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::Exponents;
use crate::error::require_length;
use crate::fresh::Fresh;
use crate::set::require_same;
use crate::{Bytes, Error, ParameterSet, PublicKey};

/// A valid curve of the set `P`: supersingular, and in the orbit of the base curve.
///
/// The image of a secret action is secret, so a curve is zeroized on drop, hidden from `Debug` and
/// compared in constant time.
#[derive(Clone)]
pub struct Curve<P: ParameterSet> {
    pub(crate) set: P,
    pub(crate) bytes: P::CurveBytes,
}

impl<P: ParameterSet> Curve<P> {
    /// Returns the set's base curve.
    pub fn base(set: P) -> Self {
        Self::unchecked(set, set.data().base).expect("a base curve has its set's length")
    }

    /// Validates the coefficient A of y² = x³ + Ax² + x, in little-endian bytes.
    ///
    /// It takes the same time on every valid curve, so the curve may be secret. An invalid curve
    /// passes with a chance below 2⁻²⁴⁰.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], or the reason why the curve is invalid.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        wiping(|| Self::unchecked(set, bytes)?.validated())
    }

    /// The encoding that [`Self::from_bytes`] reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes.as_ref()[..self.set.curve_len()]
    }

    /// Validates the coefficient a of y² = x³ + ax² − x, in little-endian bytes.
    ///
    /// The original CSURF and Heo, Kim and Hong write curves in this form. The curve must be public.
    ///
    /// # Errors
    ///
    /// As [`Self::from_bytes`], and [`Error::Unsupported`] for all but the `csurf` and `crads` sets
    /// and their toys.
    pub fn from_minus_form(set: P, bytes: &[u8]) -> Result<Self, Error> {
        require_minus_form(set)?;
        let mut curve = Self::unchecked(set, bytes)?;
        curve.conversions().from_minus_form(curve.as_mut_bytes()).map_err(Error::invalid)?;
        curve.validated()
    }

    /// The encoding that [`Self::from_minus_form`] reads.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] for the sets that [`Self::from_minus_form`] refuses.
    pub fn to_minus_form(&self) -> Result<Bytes, Error> {
        wiping(|| {
            require_minus_form(self.set)?;
            let mut bytes = Bytes::copy_of(self.as_bytes());
            self.conversions().to_minus_form(&mut bytes.0);
            Ok(bytes)
        })
    }

    /// Its parameter set.
    pub fn set(&self) -> P {
        self.set
    }

    /// Computes the image of this curve under the exponents, with their evaluator.
    ///
    /// The time varies with fresh bytes from the system's generator. On a target that has none, the
    /// same inputs always take the same time, unless you call [`Self::act_with_rng`].
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`].
    pub fn act(&self, exponents: &Exponents<P>) -> Result<Self, Error> {
        wiping(|| self.try_walk(exponents, &Fresh::from_system()))
    }

    /// Computes the same curve as [`Self::act`], with fresh bytes from `rng` in place of the
    /// system's generator.
    ///
    /// # Errors
    ///
    /// Those of [`Self::act`].
    pub fn act_with_rng<R: CryptoRng + ?Sized>(
        &self,
        exponents: &Exponents<P>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        wiping(|| self.try_walk(exponents, &Fresh::from_rng(rng)))
    }

    /// Acts by each of several exponent vectors in turn. This costs one group action for each.
    ///
    /// The result is the image under their sum, which need not lie in any key space. Unless one of
    /// them has a `vartime` evaluator, the time depends neither on the exponents nor on the curves
    /// in between, which are not validated and never leave this function. `full-torsion` needs a
    /// public curve, so the key space's default evaluator takes its place.
    ///
    /// # Errors
    ///
    /// Returns [`Error::WrongSet`] if any of the exponents belong to another set.
    pub fn act_in_turn<'a>(
        &self,
        exponents: impl IntoIterator<Item = &'a Exponents<P>>,
    ) -> Result<Self, Error> {
        wiping(|| {
            let mut image = self.clone();
            for exponents in exponents {
                require_same(exponents.set(), self.set)?;
                let (plan, fresh) = (exponents.plan_for_secret_curve(), Fresh::from_system());
                self.set.data().act(
                    plan,
                    image.as_mut_bytes(),
                    exponents.as_slice(),
                    fresh.as_bytes(),
                );
            }
            Ok(image)
        })
    }

    /// Computes the quadratic twist, in constant time. It is again a valid curve of the set.
    ///
    /// Twisting inverts the action: the twist of the image under some exponents is the image of
    /// the twist under their negation. On the floor its coefficient is −A. On the surface that
    /// coefficient is not in the set's form, so the result is the isomorphic curve that is.
    pub fn twist(&self) -> Self {
        wiping(|| {
            let mut twist = self.clone();
            self.conversions().twist(twist.as_mut_bytes());
            twist
        })
    }

    /// Computes the j-invariant 256 (A² − 3)³ / (A² − 4), in constant time.
    ///
    /// The result is in little-endian bytes, as long as a curve. A curve shares it with its twist.
    pub fn j_invariant(&self) -> Bytes {
        wiping(|| {
            let mut bytes = Bytes::copy_of(self.as_bytes());
            self.conversions().to_j_invariant(&mut bytes.0);
            bytes
        })
    }

    /// [`Self::act`] for a caller that wipes the stack.
    pub(crate) fn try_walk(&self, exponents: &Exponents<P>, fresh: &Fresh) -> Result<Self, Error> {
        require_same(exponents.set(), self.set)?;
        Ok(self.walk(exponents, fresh))
    }

    /// Acts by exponents that the caller knows to be of this curve's set.
    pub(crate) fn walk(&self, exponents: &Exponents<P>, fresh: &Fresh) -> Self {
        let mut image = self.clone();
        self.set.data().act(
            exponents.plan,
            image.as_mut_bytes(),
            exponents.as_slice(),
            fresh.as_bytes(),
        );
        image
    }

    /// Checks only the length. The result must not be acted on before it is [`Self::validated`].
    pub(crate) fn unchecked(set: P, bytes: &[u8]) -> Result<Self, Error> {
        require_length(set.curve_len(), bytes.len())?;
        let mut curve = Self { set, bytes: P::ZERO_CURVE };
        curve.as_mut_bytes().copy_from_slice(bytes);
        Ok(curve)
    }

    pub(crate) fn validated(self) -> Result<Self, Error> {
        self.set.data().engine().validate(self.as_bytes()).map_err(Error::invalid)?;
        Ok(self)
    }

    pub(crate) fn is_base(&self) -> Choice {
        self.as_bytes().ct_eq(self.set.data().base)
    }

    /// Whether a shared curve is one that everyone knows. A peer who sends the twist of our key makes it
    /// the twist of the base curve, and in every built-in set that is the base curve itself.
    pub(crate) fn is_cancelled(&self) -> Choice {
        #[inline(never)]
        fn is_twist_of_base<P: ParameterSet>(curve: &Curve<P>) -> Choice {
            curve.as_bytes().ct_eq(Curve::base(curve.set).twist().as_bytes())
        }

        let is_base = self.is_base();
        if self.set.data().base_is_its_twist { is_base } else { is_base | is_twist_of_base(self) }
    }

    pub(crate) fn as_mut_bytes(&mut self) -> &mut [u8] {
        &mut self.bytes.as_mut()[..self.set.curve_len()]
    }

    pub(crate) fn conversions(&self) -> &'static dyn Conversions {
        self.set.data().conversions
    }
}

/// Returns the prime p of a set, in little-endian bytes, as long as a curve.
pub fn prime(set: impl ParameterSet) -> Bytes {
    // The prime has as many bytes as a curve, so the base curve serves as the buffer.
    let mut bytes = Bytes::copy_of(set.data().base);
    set.data().conversions.write_prime(&mut bytes.0);
    bytes
}

fn require_minus_form(set: impl ParameterSet) -> Result<(), Error> {
    match set.data().group.level {
        Level::Surface => Ok(()),
        _ => Err(Error::Unsupported { by: "the minus form", set: set.name() }),
    }
}

impl<P: ParameterSet> From<&PublicKey<P>> for Curve<P> {
    fn from(key: &PublicKey<P>) -> Self {
        Self { set: key.set, bytes: key.curve }
    }
}

impl<P: ParameterSet> PartialEq for Curve<P> {
    fn eq(&self, other: &Self) -> bool {
        wiping(|| self.set == other.set && self.as_bytes().ct_eq(other.as_bytes()).into())
    }
}

impl<P: ParameterSet> Eq for Curve<P> {}

impl<P: ParameterSet> Drop for Curve<P> {
    fn drop(&mut self) {
        self.bytes.zeroize();
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for Curve<P> {}

impl<P: ParameterSet> fmt::Debug for Curve<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Curve").field("set", &self.set.name()).finish_non_exhaustive()
    }
}
