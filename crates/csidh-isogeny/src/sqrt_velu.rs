//! √élu: the kernel polynomial from baby steps and giant steps.
//!
//! Bernstein, De Feo, Leroux and Smith, *Faster computation of isogenies of large prime degree*.
//! With b baby steps j = 1, 3, …, 2b − 1 and g giant steps i = 2b, 6b, 10b, …, the sums and
//! differences i ± j are the odd numbers below 4bg. On the Edwards form, the y-coordinates of
//! \[i + j\]P and \[i − j\]P are the roots w of
//!
//! ```text
//! (αw² + β)·yᵢ² − 2(a − d)·yⱼw·yᵢ + (βw² + γ),   α = d(yⱼ² − 1), β = a − dyⱼ², γ = a(yⱼ² − 1).
//! ```
//!
//! So the kernel polynomial at w is found by multiplying these quadratics over the baby steps and
//! evaluating the product at each giant step. The reciprocal symmetry x ↦ 1/x is y ↦ −y here: the
//! even and odd parts of one product give both values that a point's image needs.
//!
//! The evaluations share a table of powers of the yᵢ, where a term costs half a multiplication
//! because it is not reduced. That takes the place of the paper's remainder tree.
//!
//! A spare giant step contributes the same nonzero factor to both coordinates of every result, which
//! changes neither the point nor the curve.

use csidh_curve::{Curve, PreparedPoint};
use csidh_fp::rows::{Term, set_products, set_squares, set_sums};
use csidh_fp::{Field, FieldElement, Operand, Pairs, both};
use csidh_plan::Split;
use subtle::ConditionallySelectable;

use crate::evaluation::Terms;
use crate::polynomial::product_tree;
use crate::products::Products;
use crate::progression::progressions;
use crate::real_giants::RealGiants;

/// Polynomials are evaluated at this many giant steps at once.
const GIANTS_AT_ONCE: usize = 4;

/// The tables of one kernel. The giant steps are put over a common denominator D, which needs no
/// inversion, and the quadratics are scaled to take their numerators.
pub(crate) struct SqrtVelu<'a, F: Field> {
    /// For each baby step: α, β, βD², γD² and yⱼ, all times Tⱼ².
    babies: &'a [[FieldElement<F>; 5]],
    /// Rows with one entry for each giant step. With y its numerator, they hold y, y², y⁴, …, y^(2b).
    giants: &'a [FieldElement<F>],
    split: Split,
    real: RealGiants,
    /// 2(a − d)D. It is never zero, so it also serves as the factor of a spare giant step.
    middle: FieldElement<F>,
    /// Room for the factors of a product tree, and for its multiplications.
    work: &'a mut [FieldElement<F>],
}

impl<'a, F: Field> SqrtVelu<'a, F> {
    /// Builds the tables from P and 2P.
    pub(crate) fn new(
        curve: &Curve<F>,
        [once, twice]: [&PreparedPoint<F>; 2],
        split: Split,
        real: RealGiants,
        scratch: &'a mut [FieldElement<F>],
    ) -> Self {
        let (b, g) = (usize::from(split.baby), usize::from(split.giant));
        let (babies, scratch) = scratch.split_at_mut(5 * b);
        let (giants, work) = scratch.split_at_mut(g * (b + 1));
        let babies = babies.as_chunks_mut::<5>().0;

        let baby_steps = FieldElement::lend_as_operands(&mut work[..2 * b]).as_chunks_mut().0;
        let first_giant = Self::list_baby_steps(curve, [once, twice], baby_steps);
        let (numerators, denominators) =
            FieldElement::lend_as_operands(&mut giants[..2 * g]).split_at_mut(g);
        Self::list_giant_steps(curve, &first_giant, split, numerators, denominators);
        // A spare giant step may be (0 : 0), which would make D zero. So the first takes its place.
        let ([first_y, later_y @ ..], [first_t, later_t @ ..]) =
            (&mut *numerators, &mut *denominators)
        else {
            unreachable!("a split has giant steps");
        };
        replace_spare(later_y, 1, real, first_y);
        replace_spare(later_t, 1, real, first_t);
        let denominator = Self::use_common_denominator(numerators, denominators);
        Self::fill_powers(giants, g);

        let (scale, half_middle) = (&denominator.square(), &(&curve.c * &denominator));
        let (scaled_a, d) = (&curve.a * scale, curve.a.loose_sub(&curve.c));
        for (baby, [y, t]) in babies.iter_mut().zip(&*baby_steps) {
            let Pairs([[y_squared, t_squared]]) = &Pairs([[y, t]]).square();
            let difference = &y_squared.loose_sub(t_squared);
            let Pairs([[alpha, gamma], [beta_plus_alpha, yt]]) =
                &(Pairs([[difference, difference], [t_squared, y]])
                    * Pairs([[&d, &scaled_a], [&curve.c, t]]));
            let beta = beta_plus_alpha - alpha;
            *baby = [*alpha, beta, &beta * scale, *gamma, *yt];
        }
        Self { babies, giants, split, real, middle: half_middle.double(), work }
    }

    /// Lists [Y, T] of P, 3P, 5P, …, and returns the first giant step.
    #[inline(never)]
    fn list_baby_steps(
        curve: &Curve<F>,
        [once, twice]: [&PreparedPoint<F>; 2],
        steps: &mut [[Operand<F>; 2]],
    ) -> PreparedPoint<F> {
        let (b, start) = (steps.len(), [&once.point]);
        progressions(start, start, &twice.point, b, &mut |j, [t, y]| steps[j] = [*y, *t]);
        // 2b is twice a baby step, or the sum of two neighbours.
        let step = |j: usize| PreparedPoint::from_edwards(&steps[j]);
        if b % 2 == 1 {
            curve.double(&step(b / 2))
        } else {
            step(b / 2).add(&step(b / 2 - 1), twice)
        }
    }

    /// Lists Y and T of G, 3G, 5G, ….
    #[inline(never)]
    fn list_giant_steps(
        curve: &Curve<F>,
        first: &PreparedPoint<F>,
        split: Split,
        y: &mut [Operand<F>],
        t: &mut [Operand<F>],
    ) {
        let store = &mut |i: usize, [plus, minus]: &[Operand<F>; 2]| (y[i], t[i]) = (*minus, *plus);
        let (once, twice, count) = (&first.point, &curve.double(first), split.giant.into());
        if F::WAYS >= 4 && split.doubles_giant_stride() {
            // This runs G, 5G, … beside 3G, 7G, …. Their predecessors are −3G and −G, and x ignores the sign.
            let (thrice, step) = (&first.add(twice, first).point, &curve.double(twice).point);
            progressions([thrice, once], [once, thrice], step, count, store);
        } else {
            progressions([once], [once], &twice.point, count, store);
        }
    }

    /// Multiplies each numerator by all other denominators, and returns the product of them all.
    /// Every numerator ends as a product, so it is carried.
    /// One running product goes up the list while another comes down. (4g − 5)M.
    #[inline(never)]
    fn use_common_denominator(y: &mut [Operand<F>], t: &[Operand<F>]) -> Operand<F> {
        let last = y.len() - 1;
        let (mut before, mut after) = (t[0], t[last]);
        for (up, down) in (1..=last).zip((0..last).rev()) {
            if up != down && down > 0 {
                let Pairs([rising, falling]) = &(Pairs([[&y[up], &t[up]], [&y[down], &t[down]]])
                    * Pairs([[&before; 2], [&after; 2]]));
                (y[up], before, y[down], after) =
                    (*rising[0], *rising[1], *falling[0], *falling[1]);
                continue;
            }
            let Pairs([rising]) = &(Pairs([[&y[up], &t[up]]]) * Pairs([[&before; 2]]));
            (y[up], before) = (*rising[0], *rising[1]);
            if down > 0 {
                let Pairs([falling]) = &(Pairs([[&y[down], &t[down]]]) * Pairs([[&after; 2]]));
                (y[down], after) = (*falling[0], *falling[1]);
            } else {
                y[0] = *(&y[0] * &after);
            }
        }
        before
    }

    /// Fills the rows of `count` entries from the first: row k gets y^(2k).
    fn fill_powers(table: &mut [FieldElement<F>], count: usize) {
        let mut k = 1;
        while k * count < table.len() {
            let (done, rest) = table.split_at_mut(k * count);
            let (row, power) = (&mut rest[..count], |k: usize| &done[k * count..]);
            if k == 1 || k % 2 == 0 {
                set_squares(row, |i| &power(k / 2)[i]);
            } else {
                set_products(row, |i| &power(k - 1)[i], |i| &power(1)[i]);
            }
            k += 1;
        }
    }

    /// Multiplies in ∏T and ∏Y: the values at w = ∞ and w = 0, where the quadratics are linear in yᵢ².
    #[inline(never)]
    pub(crate) fn at_ends(&mut self, products: &mut Products<F>) {
        let (b, g) = (self.babies.len(), usize::from(self.split.giant));
        let (for_t, rest) = self.work.split_at_mut(2 * b);
        let (for_y, work) = rest.split_at_mut(2 * b);
        let terms = Terms::new(self.split, 1, b);
        for (j, [alpha, beta, scaled_beta, scaled_gamma, _]) in self.babies.iter().enumerate() {
            (for_t[2 * j], for_t[2 * j + 1]) = (*scaled_beta, *alpha);
            (for_y[2 * j], for_y[2 * j + 1]) = (*scaled_gamma, *beta);
        }
        let polynomials = [for_t, for_y];
        for side in 0..2 {
            terms.prepare(product_tree(polynomials[side], b, 2, work));
        }
        let mut values = [[FieldElement::ZERO; GIANTS_AT_ONCE]; 2];
        for first in (0..g).step_by(GIANTS_AT_ONCE) {
            let len = GIANTS_AT_ONCE.min(g - first);
            for side in 0..2 {
                let values = &mut values[side][..len];
                terms.evaluate(values, polynomials[side], &self.giants[first..], g);
                replace_spare(values, first, self.real, &self.middle);
            }
            let pair = |i: usize| [&*values[0][i], &*values[1][i]];
            for i in (0..len).step_by(2) {
                match len - i {
                    1 => products.include(Pairs([pair(i)])),
                    _ => products.include(Pairs([pair(i), pair(i + 1)])),
                }
            }
        }
    }

    /// Multiplies in the kernel polynomial at −y(Q) and at y(Q).
    #[inline(never)]
    pub(crate) fn at_point(&mut self, point: &PreparedPoint<F>, products: &mut Products<F>) {
        let Pairs([[t_squared, y_squared]]) = &Pairs([both(&point.plus_minus)]).square();
        let middle = &(&(point.minus() * point.plus()) * &self.middle);
        let (b, g) = (self.babies.len(), usize::from(self.split.giant));
        let (factors, work) = self.work.split_at_mut(3 * b);
        let term = |index: usize, j: usize| {
            let [alpha, beta, scaled_beta, scaled_gamma, y] = &self.babies[index / 3];
            match index % 3 {
                0 => Term::Product([scaled_beta, scaled_gamma][j], [y_squared, t_squared][j]),
                1 => Term::Product(y, middle),
                _ => Term::Product([alpha, beta][j], [y_squared, t_squared][j]),
            }
        };
        set_sums(factors, |index| if index % 3 == 1 { 1 } else { 2 }, term);

        let polynomial = product_tree(factors, b, 3, work);
        let [even_terms, odd_terms] =
            [Terms::new(self.split, 2, b), Terms::new(self.split, 2, b - 1)];
        even_terms.prepare(polynomial);
        odd_terms.prepare(&mut polynomial[1..]);
        let [even, odd_over_y, odd] = &mut [[FieldElement::ZERO; GIANTS_AT_ONCE]; 3];
        for first in (0..g).step_by(GIANTS_AT_ONCE) {
            let (len, powers) = (GIANTS_AT_ONCE.min(g - first), &self.giants[first..]);
            even_terms.evaluate(&mut even[..len], polynomial, powers, g);
            odd_terms.evaluate(&mut odd_over_y[..len], &polynomial[1..], powers, g);
            set_products(&mut odd[..len], |i| &odd_over_y[i], |i| &powers[i]);
            replace_spare(&mut even[..len], first, self.real, &self.middle);
            replace_spare(&mut odd[..len], first, self.real, &FieldElement::ZERO);
            let values = |i: usize| even[i].sum_and_difference(&odd[i]);
            for i in (0..len).step_by(2) {
                match len - i {
                    1 => products.include(values(i).factors()),
                    _ => products
                        .include(Pairs([values(i).factors().0[0], values(i + 1).factors().0[0]])),
                }
            }
        }
    }
}

/// Among the values at the giant steps from `first` on, replaces those at spare steps.
#[inline(never)]
fn replace_spare<T: ConditionallySelectable>(
    values: &mut [T],
    first: usize,
    real: RealGiants,
    replacement: &T,
) {
    for (index, value) in (first..).zip(values) {
        if let Some(is_spare) = real.is_spare(index) {
            value.conditional_assign(replacement, is_spare);
        }
    }
}
