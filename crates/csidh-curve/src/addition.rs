//! Differential addition, which finds x(P + Q) from x(P), x(Q) and x(P − Q).

use csidh_fp::{Carried, Field, FieldElement, Loose, Operand, Packed, Pairs, both, one_or_two};
use subtle::Choice;

use crate::{Curve, Point, PreparedPoint};

/// Writes (X, Z) of each P + Q, from (X + Z, X − Z) of P and of Q, and (X, Z) of P − Q. 4M + 2S for
/// each (Montgomery, *Speeding the Pollard and elliptic curve methods of factorization*).
///
/// If the difference is infinity or (0, 0), the result is (0 : 0), which is no point and spreads to
/// everything computed from it.
#[inline(never)]
fn write_sums<F: Field, const N: usize>(
    sums: &mut Packed<F, Carried, N>,
    [p, q]: [&Packed<F, Loose, N>; 2],
    differences: &Packed<F, Carried, N>,
) {
    sums.set_crosswise(differences, &p.crosswise(q).sum_and_difference().square());
}

impl<F: Field> PreparedPoint<F> {
    /// P + Q, given P − Q. 4M + 2S.
    #[inline(never)]
    pub fn add(&self, other: &Self, difference: &Self) -> Self {
        let plus_minus = |point: &Self| Packed::new([both(&point.plus_minus)]);
        let (sum, Point { x, z }) = (&mut { Packed::ZERO }, &difference.point);
        write_sums(sum, [&plus_minus(self), &plus_minus(other)], &Packed::new([[x, z]]));
        let Pairs([[x, z]]) = sum.unpack();
        Self::new(Point { x, z })
    }
}

/// One or two prepared points that stay packed through a run of additions.
#[allow(missing_debug_implementations)]
pub struct PackedPoints<F: Field, const N: usize> {
    coordinates: Packed<F, Carried, N>,
    plus_minus: Packed<F, Loose, N>,
}

impl<F: Field, const N: usize> PackedPoints<F, N> {
    /// A place that [`Self::set_sums`] can fill.
    pub const EMPTY: Self = Self { coordinates: Packed::ZERO, plus_minus: Packed::ZERO };

    /// Packs and prepares these points.
    #[inline(always)]
    pub fn new(points: [&Point<F>; N]) -> Self {
        Self::from_pairs(one_or_two(|i| [&points[i].x, &points[i].z]))
    }

    #[inline(always)]
    fn from_pairs(pairs: [[&FieldElement<F>; 2]; N]) -> Self {
        let coordinates = Packed::new(pairs);
        Self { plus_minus: coordinates.sum_and_difference(), coordinates }
    }

    /// (X, Z) of each point.
    #[inline(always)]
    pub fn coordinates(&self) -> Pairs<FieldElement<F>, N> {
        self.coordinates.unpack()
    }

    /// (X + Z, X − Z) of each point.
    #[inline(always)]
    pub fn plus_minus(&self) -> Pairs<Operand<F>, N> {
        self.plus_minus.unpack()
    }

    /// One of the points alone.
    #[inline(always)]
    pub fn only(&self, index: usize) -> PackedPoints<F, 1> {
        PackedPoints::from_pairs([both(&self.coordinates().0[index])])
    }

    /// 2P for each P. 4M + 2S for each.
    #[inline(always)]
    pub fn double(&self, curve: &Curve<F>) -> Self {
        let Pairs(doubles) = &curve.finish_doubling(&self.plus_minus.square().unpack());
        Self::from_pairs(one_or_two(|i| both(&doubles[i])))
    }

    /// Becomes P + Q for each P and Q, given P − Q. 4M + 2S for each.
    #[inline(always)]
    pub fn set_sums(&mut self, p: &Self, q: &Self, differences: &Self) {
        write_sums(&mut self.coordinates, [&p.plus_minus, &q.plus_minus], &differences.coordinates);
        self.coordinates.write_sum_and_difference(&mut self.plus_minus);
    }

    /// Exchanges point i of both if choice i is set, in constant time.
    #[inline(always)]
    pub fn conditional_swap(a: &mut Self, b: &mut Self, choices: [Choice; N]) {
        Packed::conditional_swap(&mut a.coordinates, &mut b.coordinates, choices);
        Packed::conditional_swap(&mut a.plus_minus, &mut b.plus_minus, choices);
    }
}
