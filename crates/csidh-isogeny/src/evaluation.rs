//! Evaluates a polynomial at many points whose powers are in a table.
//!
//! Two terms can share one product, as in Winograd's *A new algorithm for inner product*. In a
//! polynomial of degree d, pair each index j below d/2 with k = d − j:
//!
//! ```text
//! cⱼtʲ + cₖtᵏ = (cⱼ − tᵏ)(tʲ − cₖ) + cⱼcₖ + tᵈ.
//! ```
//!
//! The term cⱼcₖ is the same at every point, so it is added to the constant coefficient beforehand.
//! The term tᵈ adds 1 to the leading coefficient. So an evaluation takes about d/2 products.

use core::slice::from_mut;

use csidh_fp::rows::{Term, add_sums};
use csidh_fp::{Field, FieldElement};
use csidh_plan::Split;

/// The polynomial whose coefficients are every `stride`-th of a list, lowest first.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    stride: usize,
    degree: usize,
    /// How many pairs of terms share a product. It is below `degree` / 2.
    pairs: usize,
}

impl Terms {
    pub(crate) fn new(split: Split, stride: usize, degree: usize) -> Self {
        Self { stride, degree, pairs: split.pairs(degree) }
    }

    /// Adjusts the constant and the leading coefficient for the pairs. One product for each pair.
    #[inline(never)]
    pub(crate) fn prepare<F: Field>(self, list: &mut [FieldElement<F>]) {
        let Self { stride, degree, pairs } = self;
        if pairs == 0 {
            return;
        }
        list[degree * stride] += FieldElement::ONE.times(pairs as u32);
        let (constant, others) = list.split_first_mut().expect("a polynomial has a coefficient");
        let c = |j: usize| &others[j * stride - 1];
        add_sums(from_mut(constant), |_| pairs, |_, j| Term::Product(c(j + 1), c(degree - j - 1)));
    }

    /// Sets value i to the prepared polynomial at the point t whose power tᵏ is
    /// `powers[k · row + i]`. `degree` − `pairs` products and one reduction for each.
    #[inline(never)]
    pub(crate) fn evaluate<F: Field>(
        self,
        values: &mut [FieldElement<F>],
        list: &[FieldElement<F>],
        powers: &[FieldElement<F>],
        row: usize,
    ) {
        let Self { stride, degree, pairs } = self;
        let (c, t) = (|j: usize| &list[j * stride], |i: usize, j: usize| &powers[j * row + i]);
        let term = |i: usize, j: usize| match j {
            0 => Term::Product(c(degree), t(i, degree)),
            _ if j <= pairs => {
                Term::Differences([c(j), t(i, degree - j)], [t(i, j), c(degree - j)])
            }
            _ => Term::Product(c(j), t(i, j)),
        };
        values.fill(list[0]);
        add_sums(values, |_| degree - pairs, term);
    }
}
