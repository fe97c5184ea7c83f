//! Three formulas for the image curve of an isogeny.

use csidh_curve::{Curve, OneOf};
use csidh_fp::{Factors, Field, FieldElement, Pairs};
use subtle::Choice;
#[cfg(feature = "study")]
use {csidh_curve::Point, csidh_fp::Operand, csidh_plan::Codomain};

use crate::isogeny::Isogeny;
use crate::products::Products;

impl<F: Field> Isogeny<'_, F> {
    /// The image curve by one of three formulas, which all agree.
    ///
    /// [`Codomain::TwoTorsion`] reads `two_torsion`, a root of x² + Ax + 1, and replaces it by its
    /// image.
    #[cfg(feature = "study")]
    pub fn codomain_by(&mut self, formula: Codomain, two_torsion: &mut Point<F>) -> Curve<F> {
        match formula {
            Codomain::Original => self.original_codomain(),
            Codomain::TwoTorsion => {
                // Heo, Kim, Yoon, Park and Hong: A = −x − 1/x. One push and 2S.
                *two_torsion = self.push(two_torsion);
                let Point { x, z } = *two_torsion;
                Curve::from_edwards((x - z).square(), (x + z).square())
            }
            Codomain::Edwards => self.codomain(),
        }
    }

    /// The image curve: a ↦ a^ℓ (∏T)⁸ and d ↦ d^ℓ (∏Y)⁸ on the Edwards form (Meyer and Reith,
    /// *A faster way to the CSIDH*). By Vélu alone, (ℓ − 3)M and two short powers.
    #[inline(never)]
    pub fn codomain(&mut self) -> Curve<F> {
        let mut products = Products::EMPTY;
        if let Some(bulk) = &mut self.bulk {
            bulk.at_ends(&mut products);
        }
        self.rest.at_ends(&mut products);
        let edwards = Pairs([[self.domain.a, self.domain.d()]]);
        let Pairs([[a, d]]) = raise(&edwards, &self.degree, products.finish());
        Curve::from_edwards(a, d)
    }

    /// The formula of Castryck, Lange, Martindale, Panny and Renes, from the two lowest and two
    /// highest coefficients of ∏(Zw + X). 3(ℓ − 3)M + 7M + 2S. For a public degree, by Vélu alone.
    #[cfg(feature = "study")]
    fn original_codomain(&self) -> Curve<F> {
        assert!(self.bulk.is_none() && self.degree.candidates().len() == 1);
        let factor = |multiple: &[Operand<F>; 2]| {
            let [y, t] = multiple.each_ref().map(Operand::carried);
            (t + y, t - y)
        };
        let (x, z) = factor(&self.rest.multiples[0]);
        let [mut lowest, mut low, mut high, mut highest] = [x, z, x, z];
        for (x, z) in self.rest.multiples[1..].iter().map(factor) {
            (lowest, low) = (lowest * x, low * x + lowest * z);
            (highest, high) = (highest * z, high * z + highest * x);
        }
        // These coefficients cover half the kernel. The whole polynomial is the square of that half.
        let (a, c) = self.domain.to_fraction();
        let (ends, sum) = (lowest * highest, lowest * high - low * highest);
        Curve::from_fraction(ends * (a * ends - (c * sum).times(6)), c * highest.square().square())
    }
}

/// base^ℓ · product⁸ in each half of a pair, with the three last squarings shared. Bits that no
/// candidate has are skipped.
fn raise<F: Field>(
    base: &Pairs<FieldElement<F>, 1>,
    degree: &OneOf<'_>,
    product: Factors<'_, F, 1>,
) -> Pairs<FieldElement<F>, 1> {
    let possible = degree.candidates().iter().fold(0, |bits, candidate| bits | candidate.prime);
    let is_set = |position: u32| Choice::from((degree.chosen().prime >> position & 1) as u8);
    let top = possible.ilog2().max(3);
    let mut power = Pairs([[FieldElement::ONE; 2]]);
    power.conditional_assign(base, is_set(top));
    for position in (0..top).rev() {
        if position == 2 {
            power = power.factors() * product;
        }
        power = power.factors().square();
        if possible >> position & 1 == 1 {
            power.conditional_assign(&(power.factors() * base.factors()), is_set(position));
        }
    }
    power
}

/// A point of order 2 other than (0, 0), on a surface curve. 1E + 2S.
#[cfg(feature = "study")]
pub fn two_torsion_point<F: Field>(curve: &Curve<F>) -> Point<F> {
    // A root of Cx² + Ax + C, where A/C is the coefficient.
    let (a, c) = curve.to_fraction();
    let z = c.double();
    Point { x: (a.square() - z.square()).sqrt() - a, z }
}
