//! Other forms of a curve, and values that are derived from it.

use core::marker::PhantomData;

use csidh_curve::{Curve, Invalid};
use csidh_fp::{Field, FieldElement};
use csidh_plan::Level;

use crate::bytes::{checked_element, element, read_curve};
use crate::wipe::wiping_stack;

/// Conversions of a curve, in place. All but [`Self::from_minus_form`] are constant-time.
///
/// A curve is its coefficient in little-endian bytes. Unless a method returns an error, it must be valid.
pub trait Conversions: Sync {
    /// Writes p, in as many bytes as a curve has.
    fn write_prime(&self, bytes: &mut [u8]);

    /// Replaces a curve by its quadratic twist, in the form that the set uses.
    fn twist(&self, curve: &mut [u8]);

    /// Replaces a curve by its j-invariant.
    fn to_j_invariant(&self, curve: &mut [u8]);

    /// Multiplies a reduced coefficient by 2^(8 · bytes), as highctidh and CIRCL store it.
    fn to_montgomery_form(&self, curve: &mut [u8]);

    /// Undoes [`Self::to_montgomery_form`] on any bytes that are below p.
    #[allow(clippy::wrong_self_convention)]
    fn from_montgomery_form(&self, curve: &mut [u8]) -> Result<(), Invalid>;

    /// Replaces a canonical surface curve by the a of y² = x³ + ax² − x.
    fn to_minus_form(&self, curve: &mut [u8]);

    /// Undoes [`Self::to_minus_form`] on any public bytes. The result is still to be validated.
    #[allow(clippy::wrong_self_convention)]
    fn from_minus_form(&self, curve: &mut [u8]) -> Result<(), Invalid>;
}

/// The [`Conversions`] of one field.
#[derive(Debug)]
pub struct FieldConversions<F>(Level, PhantomData<fn() -> F>);

impl<F> FieldConversions<F> {
    /// The conversions for the curves of this level.
    pub const fn new(level: Level) -> Self {
        Self(level, PhantomData)
    }
}

impl<F: Field> Conversions for FieldConversions<F> {
    fn write_prime(&self, bytes: &mut [u8]) {
        let p = F::P;
        let little_endian = p.as_ref().iter().flat_map(|limb| limb.to_le_bytes());
        bytes.iter_mut().zip(little_endian).for_each(|(byte, value)| *byte = value);
    }

    fn twist(&self, curve: &mut [u8]) {
        wiping_stack::<F>(&mut || {
            let a = element::<F>(curve);
            // Negating A twists any curve, but it also swaps the two forms that the surface has.
            let twist = match self.0 {
                Level::Floor => -a,
                Level::Surface => twist_on_surface(a),
                Level::TwistedSurface => -twist_on_surface(-a),
            };
            twist.write_bytes(curve);
        });
    }

    fn to_j_invariant(&self, curve: &mut [u8]) {
        wiping_stack::<F>(&mut || {
            // j = 256 (A² − 3)³ / (A² − 4).
            let one = FieldElement::<F>::ONE;
            let base = element::<F>(curve).square() - one.times(3);
            ((base.square() * base).times(256) * (base - one).invert()).write_bytes(curve);
        });
    }

    fn to_montgomery_form(&self, curve: &mut [u8]) {
        wiping_stack::<F>(&mut || (element::<F>(curve) * radix()).write_bytes(curve));
    }

    fn from_montgomery_form(&self, curve: &mut [u8]) -> Result<(), Invalid> {
        let mut outcome = Ok(());
        wiping_stack::<F>(&mut || {
            let stored = checked_element::<F>(curve);
            outcome = stored.map(|stored| (stored * radix().invert()).write_bytes(curve));
        });
        outcome
    }

    fn to_minus_form(&self, curve: &mut [u8]) {
        wiping_stack::<F>(&mut || read_curve::<F>(curve).to_minus_form().write_bytes(curve));
    }

    fn from_minus_form(&self, curve: &mut [u8]) -> Result<(), Invalid> {
        let converted = Curve::<F>::from_minus_form(checked_element(curve)?);
        // Every supersingular curve of this form is on the surface, and converts.
        converted.into_option().ok_or(Invalid::Ordinary)?.to_coefficient().write_bytes(curve);
        Ok(())
    }
}

/// The twist of y² = x³ + ax² − x is y² = x³ − ax² − x, so this goes through that form.
fn twist_on_surface<F: Field>(coefficient: FieldElement<F>) -> FieldElement<F> {
    let curve = Curve::from_coefficient(coefficient);
    // The twist of a valid curve is valid, so the conversion succeeds and needs no branch.
    Curve::from_minus_form(-curve.to_minus_form()).unwrap_or(curve).to_coefficient()
}

/// 2^(8 · bytes).
fn radix<F: Field>() -> FieldElement<F> {
    (0..FieldElement::<F>::BYTES).fold(FieldElement::ONE, |power, _| power.times(256))
}
