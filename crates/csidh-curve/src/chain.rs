//! Taking primes out of a point's order, by differential addition chains.

use core::array::from_fn;
use core::mem::swap;
use core::ops::Range;
use core::slice::from_mut;

use csidh_fp::{Field, Pairs};
use csidh_plan::{Factor, Group};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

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
    results: [&'a mut Point<F>; N],
}

impl<F: Field, const N: usize> Chains<'_, F, N> {
    /// Takes these steps. Each drops a or b, and adds the other to c.
    #[inline(always)]
    fn advance(&mut self, steps: Range<u32>) {
        for step in steps {
            let bit = |factor: &Factor| (factor.chain.steps >> step & 1) as u8;
            let public = self.factors.map(|factor| factor.public().map(bit));
            // Packed chains can swap their references only together.
            match public[0].filter(|_| public[0] == public[N - 1]) {
                Some(0) => {}
                Some(_) => swap(&mut self.a, &mut self.b),
                None => {
                    let bits = self.factors.map(|factor| Choice::from(bit(factor.chosen())));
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
        let may_end = |factor: &OneOf<'_>| factor.chain_lengths().any(|len| len == steps);
        if self.factors.into_iter().any(may_end) {
            let Pairs(multiples) = &self.c.coordinates();
            for ((result, factor), [x, z]) in
                self.results.iter_mut().zip(self.factors).zip(multiples)
            {
                let has_ended = factor.chosen().chain.len.ct_eq(&steps);
                result.x.conditional_assign(x, has_ended);
                result.z.conditional_assign(z, has_ended);
            }
        }
    }

    /// Takes these steps of one chain alone, after the other has ended.
    #[inline(never)]
    fn finish(&mut self, index: usize, steps: Range<u32>) {
        let (a, b, c) = (&mut self.a.only(index), &mut self.b.only(index), &mut self.c.only(index));
        let (factors, results) = ([self.factors[index]], [&mut *self.results[index]]);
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
    /// four lanes, the two chains run side by side.
    pub fn remove_factor_from_both(&self, points: [&mut Point<F>; 2], factors: [&OneOf<'_>; 2]) {
        if const { F::LANES >= 4 } {
            self.run_chains(points, factors);
        } else {
            (0..2).for_each(|i| self.remove_factor(points[i], factors[i]));
        }
    }

    #[inline(never)]
    fn run_chains<const N: usize>(&self, points: [&mut Point<F>; N], factors: [&OneOf<'_>; N]) {
        // Whether a point is infinity can depend on the key. Infinity would fill a whole chain with
        // zeros, which draw less power and can change the processor's clock. So the chain runs on
        // another x instead, and its result is discarded. Shorter and rarer runs of zeros remain
        // elsewhere.
        let vanished: [Choice; N] = from_fn(|i| points[i].is_infinity());
        let results = &mut from_fn(|i| *points[i]);
        (0..N).for_each(|i| results[i].z.conditional_assign(&self.c, vanished[i]));

        let a = &mut PackedPoints::new(results.each_ref());
        let (b, [c, next]) = (&mut a.double(self), &mut [PackedPoints::EMPTY; 2]);
        c.set_sums(b, a, a);
        let mut chains = Chains { a, b, c, next, factors, results: results.each_mut() };
        chains.keep_results(0);

        let longest = factors.map(|factor| factor.chain_lengths().fold(0, u32::max));
        let shared = longest[0].min(longest[N - 1]);
        chains.advance(0..shared);
        if let Some(index) = (0..N).find(|&i| N > 1 && longest[i] > shared) {
            chains.finish(index, shared..longest[index]);
        }
        for (i, result) in results.iter().enumerate() {
            points[i].conditional_assign(result, !(vanished[i] | result.x.is_zero()));
        }
    }

    /// Takes each of these public primes out of the odd order of P, once.
    pub fn remove_factors<'a>(
        &self,
        point: &mut Point<F>,
        factors: impl IntoIterator<Item = &'a Factor>,
    ) {
        factors.into_iter().for_each(|factor| self.remove_factor(point, &OneOf::only(factor)));
    }

    /// Multiplies away the cofactor, so that the order of P is a product of distinct odd degrees.
    pub fn remove_cofactor(&self, point: &mut Point<F>, group: &Group<'_>) {
        self.double_repeatedly(from_mut(point), group.twos);
        self.remove_factors(point, group.cofactor);
    }
}
