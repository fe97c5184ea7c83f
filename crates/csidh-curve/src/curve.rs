//! Curves, in the projective form that makes doubling cheapest.

use csidh_fp::{Factors, Field, FieldElement, Pairs, both, one_or_two};

use crate::{Point, PreparedPoint};

/// The curve with coefficient A/C, held as (A + 2C : 4C).
#[derive(Debug)]
pub struct Curve<F: Field> {
    /// A + 2C, which is also a in the twisted Edwards form ax² + y² = 1 + dx²y².
    pub a: FieldElement<F>,
    /// 4C.
    pub c: FieldElement<F>,
}

impl<F: Field> Curve<F> {
    /// The curve with coefficient `numerator` / `denominator`.
    pub fn from_fraction(numerator: FieldElement<F>, denominator: FieldElement<F>) -> Self {
        let twice = denominator.double();
        Self { a: numerator + twice, c: twice.double() }
    }

    /// Its coefficient as numerator and denominator.
    pub fn to_fraction(&self) -> (FieldElement<F>, FieldElement<F>) {
        ((self.a.double() - self.c).double(), self.c)
    }

    /// The curve with coefficient A.
    pub fn from_coefficient(coefficient: FieldElement<F>) -> Self {
        Self::from_fraction(coefficient, FieldElement::ONE)
    }

    /// Its coefficient A. 1I + 1M.
    pub fn to_coefficient(&self) -> FieldElement<F> {
        let (numerator, denominator) = self.to_fraction();
        numerator * denominator.invert()
    }

    /// The curve whose twisted Edwards form has these coefficients.
    pub fn from_edwards(a: FieldElement<F>, d: FieldElement<F>) -> Self {
        Self { a, c: a - d }
    }

    /// A − 2C, which is d in the twisted Edwards form.
    pub fn d(&self) -> FieldElement<F> {
        &self.a - &self.c
    }

    /// The quadratic twist, with coefficient −A.
    pub fn twist(&self) -> Self {
        Self { a: -self.d(), c: self.c }
    }

    /// 2P. The formula has no exceptional points, and costs 4M + 2S.
    #[inline(never)]
    pub fn double(&self, point: &PreparedPoint<F>) -> PreparedPoint<F> {
        let Pairs([[x, z]]) = self.finish_doubling(&Pairs([both(&point.plus_minus)]).square());
        PreparedPoint::new(Point { x, z })
    }

    /// (X, Z) of each 2P, from (X + Z)² and (X − Z)² of P. 4M for each.
    #[inline(always)]
    pub(crate) fn finish_doubling<const N: usize>(
        &self,
        Pairs(squares): &Pairs<FieldElement<F>, N>,
    ) -> Pairs<FieldElement<F>, N> {
        let four_xz: [_; N] = one_or_two(|i| squares[i][0].loose_sub(&squares[i][1]));
        let Pairs(scaled) = &(Factors::<F, N>::each(|i| [&squares[i][1], &four_xz[i]])
            * Factors::all(&self.c, &self.a));
        let sums: [_; N] = one_or_two(|i| scaled[i][0].loose_add(&scaled[i][1]));
        Factors::each(|i| [&scaled[i][0], &sums[i]])
            * Factors::each(|i| [&squares[i][0], &four_xz[i]])
    }
}

csidh_fp::selectable!(Curve { a, c });
