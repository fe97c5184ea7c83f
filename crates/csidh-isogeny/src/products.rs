//! The two products over a kernel that an image point or an image curve needs.

use core::mem::swap;

use csidh_fp::{Factors, Field, Loose, Operand, Packed, Pairs, both};

/// A running product of pairs. It is kept in two parts, so that two pairs can be multiplied in at
/// once. The first factor of a part costs nothing, so n pairs cost 2(n − 1)M in all.
pub(crate) struct Products<F: Field> {
    parts: [[Operand<F>; 2]; 2],
    /// How many parts have a factor.
    started: usize,
}

impl<F: Field> Products<F> {
    pub(crate) const EMPTY: Self = Self { parts: [[Operand::ONE; 2]; 2], started: 0 };

    /// Multiplies in one pair or two.
    #[inline(always)]
    pub(crate) fn include<const N: usize>(&mut self, factors: Factors<'_, F, N>) {
        if self.started == 2 {
            return self.multiply(factors);
        }
        for &[a, b] in &factors.0 {
            if self.started == 2 {
                self.multiply(Pairs([[a, b]]));
            } else {
                self.parts[self.started] = [*a, *b];
                self.started += 1;
            }
        }
    }

    /// Multiplies in two pairs for each index below `count`. Their product stays packed until
    /// it is complete.
    #[inline(always)]
    pub(crate) fn include_packed(
        &mut self,
        count: usize,
        factors: impl Fn(usize) -> Packed<F, Loose, 2>,
    ) {
        if count > 0 {
            let (mut product, mut next) = (&mut factors(0), &mut { Packed::ZERO });
            for index in 1..count {
                next.set_product(product, &factors(index));
                swap(&mut product, &mut next);
            }
            self.include(product.unpack().factors());
        }
    }

    #[inline(never)]
    fn multiply<const N: usize>(&mut self, factors: Factors<'_, F, N>) {
        let Pairs(products) = &(Factors::each(|i| both(&self.parts[i])) * factors);
        for i in 0..N {
            self.parts[i][0] = *products[i][0];
            self.parts[i][1] = *products[i][1];
        }
    }

    /// The product of all pairs.
    pub(crate) fn finish(&mut self) -> Factors<'_, F, 1> {
        if self.started == 2 {
            let [a, b] = &{ self.parts[1] };
            self.multiply(Pairs([[a, b]]));
            self.started = 1;
        }
        Pairs([both(&self.parts[0])])
    }
}
