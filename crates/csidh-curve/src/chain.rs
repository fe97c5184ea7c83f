//! Taking primes out of a point's order, by differential addition chains.

use core::mem::swap;
use core::ops::Range;
use core::slice::from_mut;

use csidh_fp::{Field, Pairs, one_or_two};
use csidh_plan::{Factor, Group};
use subtle::{Choice, ConditionallySelectable};

use crate::{Curve, OneOf, PackedPoints, Point};

/// One chain in progress, or two side by side. Each holds three multiples of its point, with c = a + b.
struct Chains<'a, F: Field, const N: usize> {
    a: &'a mut PackedPoints<F, N>,
    b: &'a mut PackedPoints<F, N>,
    c: &'a mut PackedPoints<F, N>,
    /// The place for the next multiples.
    next: &'a mut PackedPoints<F, N>,
    factors: [&'a OneOf<'a>; N],
    /// Each receives c when the chain of its chosen factor ends.
    results: &'a mut [Point<F>; N],
}

impl<F: Field, const N: usize> Chains<'_, F, N> {
    /// Takes these steps. Each drops a or b, and adds the other to c.
    #[inline(always)]
    fn advance(&mut self, steps: Range<u32>) {
        for step in steps {
            // If the bits are public and equal, this swaps pointers. Otherwise it swaps under a mask.
            match [self.factors[0].public_bit(step), self.factors[N - 1].public_bit(step)] {
                [Some(false), Some(false)] => {}
                [Some(true), Some(true)] => swap(&mut self.a, &mut self.b),
                _ => {
                    let bits = one_or_two(|i| self.factors[i].bit(step));
                    PackedPoints::conditional_swap(self.a, self.b, bits);
                }
            }
            self.next.set_sums(self.b, self.c, self.a);
            swap(&mut self.a, &mut self.b);
            swap(&mut self.b, &mut self.c);
            swap(&mut self.c, &mut self.next);
            self.keep_results(step + 1);
        }
    }

    /// Keeps c as the result of each chosen chain that has exactly this many steps.
    #[inline(always)]
    fn keep_results(&mut self, steps: u32) {
        let ends: [_; N] = one_or_two(|i| self.factors[i].chain_ends(steps));
        if ends[0].is_some() || ends[N - 1].is_some() {
            self.keep(ends);
        }
    }

    #[inline(never)]
    fn keep(&mut self, ends: [Option<Choice>; N]) {
        let Pairs(multiples) = &self.c.coordinates();
        for i in 0..N {
            if let Some(has_ended) = ends[i] {
                self.results[i].x.conditional_assign(&multiples[i][0], has_ended);
                self.results[i].z.conditional_assign(&multiples[i][1], has_ended);
            }
        }
    }

    /// Takes these steps of one chain alone, after the other has ended.
    #[inline(never)]
    fn finish(&mut self, index: usize, steps: Range<u32>) {
        if steps.is_empty() {
            return;
        }
        let (a, b, c) = (&mut self.a.only(index), &mut self.b.only(index), &mut self.c.only(index));
        let (factors, results) =
            ([self.factors[index]], core::array::from_mut(&mut self.results[index]));
        Chains { a, b, c, next: &mut { PackedPoints::EMPTY }, factors, results }.advance(steps);
    }
}

impl<F: Field> Curve<F> {
    /// Replaces P, of odd order, by a generator of the group that \[ℓ\]P generates.
    /// It costs (n + 2)(4M + 2S), where the longest candidate's chain has n steps.
    ///
    /// The result is \[ℓ\]P itself unless an earlier multiple in the chain is infinity, which turns
    /// all later ones into (0 : 0). The order of P then divides a number below ℓ, so P lacks the
    /// factor already and is left as it is. Without this rule, such points would fail later steps
    /// at a rate that depends on the secret ℓ.
    ///
    /// Whatever its order, and on any curve, P becomes \[ℓ\]P or stays P.
    pub fn remove_factor(&self, point: &mut Point<F>, factor: &OneOf<'_>) {
        self.run_chains([point], [factor]);
    }

    /// Does [`Self::remove_factor`] on two points, each with its own factor. Where the field has
    /// four ways, the two chains run side by side.
    pub fn remove_factor_from_both(&self, points: [&mut Point<F>; 2], factors: [&OneOf<'_>; 2]) {
        if const { F::WAYS >= 4 } {
            self.run_chains(points, factors);
        } else {
            self.remove_factor(points[0], factors[0]);
            self.remove_factor(points[1], factors[1]);
        }
    }

    #[inline(never)]
    fn run_chains<const N: usize>(&self, points: [&mut Point<F>; N], factors: [&OneOf<'_>; N]) {
        // Whether a point is infinity can depend on the key. Infinity would fill a whole chain with
        // zeros, which draw less power and can change the processor's clock. So the chain runs on
        // another x instead, and its result is discarded. Shorter and rarer runs of zeros remain
        // elsewhere.
        let vanished: [Choice; N] = one_or_two(|i| points[i].is_infinity());
        let results: &mut [_; N] = &mut one_or_two(|i| *points[i]);
        for i in 0..N {
            results[i].z.conditional_assign(&self.c, vanished[i]);
        }

        let a = &mut PackedPoints::new(one_or_two(|i| &results[i]));
        let (b, [c, next]) = (&mut a.double(self), &mut [PackedPoints::EMPTY; 2]);
        c.set_sums(b, a, a);
        let mut chains = Chains { a, b, c, next, factors, results };
        chains.keep_results(0);

        let [first, last] = [factors[0].longest_chain(), factors[N - 1].longest_chain()];
        chains.advance(0..first.min(last));
        if const { N > 1 } {
            chains.finish(usize::from(last > first), first.min(last)..first.max(last));
        }
        for i in 0..N {
            points[i].conditional_assign(&results[i], !(vanished[i] | results[i].x.is_zero()));
        }
    }

    /// Takes each of these public primes out of the odd order of P, once.
    pub fn remove_factors<'a>(
        &self,
        point: &mut Point<F>,
        factors: impl IntoIterator<Item = &'a Factor>,
    ) {
        for factor in factors {
            self.remove_factor(point, &OneOf::only(factor));
        }
    }

    /// Multiplies away the cofactor, so that the order of P is a product of distinct odd degrees.
    pub fn remove_cofactor(&self, point: &mut Point<F>, group: &Group<'_>) {
        self.double_repeatedly(from_mut(point), group.twos);
        self.remove_factors(point, group.cofactor);
    }
}
