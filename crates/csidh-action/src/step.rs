//! The secret decision at a leaf: which degree, which direction, and whether it is a dummy.

use csidh_curve::OneOf;
use csidh_plan::{Factor, Style};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, ConstantTimeLess};

pub(crate) fn is_negative(exponent: i16) -> Choice {
    Choice::from((exponent.cast_unsigned() >> 15) as u8)
}

pub(crate) fn magnitude(exponent: i16) -> u32 {
    let value = i32::from(exponent);
    i32::conditional_select(&value, &value.wrapping_neg(), is_negative(exponent)).cast_unsigned()
}

/// The next step of a batch. All of it is secret.
pub(crate) struct Step<'a> {
    /// The position of its degree in the batch.
    index: u32,
    pub(crate) degree: OneOf<'a>,
    /// Whether its kernel is on the twist.
    pub(crate) backwards: Choice,
    /// Whether its result is kept. A dummy step draws, tests and fails as a real one does.
    pub(crate) real: Choice,
}

impl<'a> Step<'a> {
    /// Chooses a step towards zero for the batch's last nonzero exponent.
    ///
    /// When all are zero, the step is a dummy. In the dummy-free style it is instead a real step
    /// forwards, which the next one undoes.
    pub(crate) fn next(degrees: &'a [Factor], exponents: &[i16], style: Style) -> Self {
        let (mut index, mut chosen) = (0, 0);
        for (i, exponent) in (0..).zip(exponents) {
            let wanted = !exponent.ct_eq(&0);
            index.conditional_assign(&i, wanted);
            chosen.conditional_assign(exponent, wanted);
        }
        let real = if style == Style::DummyFree { Choice::from(1) } else { !chosen.ct_eq(&0) };
        Self { index, degree: OneOf::select(degrees, index), backwards: is_negative(chosen), real }
    }

    /// The real step of the degree at a secret index.
    pub(crate) fn at(degrees: &'a [Factor], index: u32, backwards: bool) -> Self {
        let (backwards, real) = (Choice::from(u8::from(backwards)), Choice::from(1));
        Self { index, degree: OneOf::select(degrees, index), backwards, real }
    }

    /// Lists the batch's other degrees. Each is a secret choice between just two neighbours, so
    /// its differential addition chain needs little padding.
    pub(crate) fn others(&self) -> impl Iterator<Item = OneOf<'a>> {
        let pairs = (0u32..).zip(self.degree.candidates().windows(2));
        pairs.map(|(i, pair)| OneOf::select(pair, (!i.ct_lt(&self.index)).unwrap_u8().into()))
    }

    /// Tosses a coin that lowers the step's chance of success, 1 − 1/ℓ, to that of the batch's smallest
    /// degree (Banegas et al., *CTIDH*, section 4).
    pub(crate) fn coin(&self, random_below: &mut dyn FnMut(u64) -> u64) -> Choice {
        if self.degree.candidates().len() == 1 {
            return Choice::from(1);
        }
        let (degree, smallest) = (self.degree.chosen().prime, self.degree.smallest());
        let (degree, smallest) = (u64::from(degree), u64::from(smallest));
        let outcome = random_below(smallest.wrapping_mul(degree.wrapping_sub(1)));
        outcome.ct_lt(&degree.wrapping_mul(smallest - 1))
    }

    /// Moves the exponent one towards zero, unless the step was a dummy.
    pub(crate) fn subtract_from(&self, exponents: &mut [i16]) {
        let unit = i16::conditional_select(&1, &-1, self.backwards);
        for (i, exponent) in (0u32..).zip(exponents) {
            let after = exponent.wrapping_sub(unit);
            exponent.conditional_assign(&after, self.real & i.ct_eq(&self.index));
        }
    }
}
