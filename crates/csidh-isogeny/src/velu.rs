//! Vélu's formulas: the kernel polynomial as a product over the kernel's points.

use csidh_curve::{Curve, PreparedPoint};
use csidh_fp::{Factors, Field, Loose, Operand, Packed, one_or_two};
use subtle::{Choice, ConditionallySelectable, ConstantTimeGreater};

use crate::products::Products;
use crate::progression::progressions;

/// The multiples P, 2P, 3P, … as Edwards coordinates [Y, T], padded to a public number.
pub(crate) struct Velu<'a, F: Field> {
    pub(crate) multiples: &'a [[Operand<F>; 2]],
    /// How many of them are real. This is secret.
    count: u32,
}

impl<'a, F: Field> Velu<'a, F> {
    /// Fills `room` with multiples. 4M + 2S for each after the first.
    ///
    /// Beyond `count` it stores y = 0, whose two factors in [`Self::at_point`] are equal.
    #[inline(never)]
    pub(crate) fn new(
        curve: &Curve<F>,
        once: &PreparedPoint<F>,
        count: u32,
        room: &'a mut [[Operand<F>; 2]],
    ) -> Self {
        let len = room.len();
        let mut store = |i: usize, [plus, minus]: &[Operand<F>; 2]| {
            room[i] = [Operand::ZERO, Operand::ONE];
            room[i][0].conditional_assign(minus, is_real(i, count));
            room[i][1].conditional_assign(plus, is_real(i, count));
        };
        if len > 0 {
            store(0, &once.plus_minus);
        }
        if len > 1 {
            let twice = &curve.double(once);
            store(1, &twice.plus_minus);
            if len > 2 {
                // The odd multiples and the even ones each go on in steps of 2P.
                let thrice = &twice.add(once, once);
                let four_times = if len > 3 { &curve.double(twice) } else { twice };
                let (before, first) =
                    ([&once.point, &twice.point], [&thrice.point, &four_times.point]);
                progressions(before, first, &twice.point, len - 2, &mut |i, next| {
                    store(i + 2, next)
                });
            }
        }
        Self { multiples: room, count }
    }

    /// Multiplies in ∏T and ∏Y. 2M a multiple.
    pub(crate) fn at_ends(&self, products: &mut Products<F>) {
        let real_y = |i: usize, [y, t]: &[Operand<F>; 2]| {
            Operand::conditional_select(t, y, is_real(i, self.count))
        };
        let (twos, last) = self.multiples.as_chunks::<2>();
        products.include_packed(twos.len(), |index| {
            let [even, odd] = &twos[index];
            Packed::new([
                [&even[1], &real_y(2 * index, even)],
                [&odd[1], &real_y(2 * index + 1, odd)],
            ])
        });
        for multiple in last {
            products.include::<1>(Factors::all(&multiple[1], &real_y(2 * twos.len(), multiple)));
        }
    }

    /// Multiplies in the kernel polynomial at −y(Q) and at y(Q). 4M a multiple.
    pub(crate) fn at_point(&self, point: &PreparedPoint<F>, products: &mut Products<F>) {
        #[inline(always)]
        fn factors<F: Field, const N: usize>(
            multiples: &[[Operand<F>; 2]; N],
            point: &Packed<F, Loose, N>,
        ) -> Packed<F, Loose, N> {
            (&Packed::new(one_or_two(|i| [&multiples[i][1], &multiples[i][0]])) * point)
                .sum_and_difference()
        }

        let (twos, last) = self.multiples.as_chunks::<2>();
        let edwards = [point.minus(), point.plus()];
        let in_both_pairs = &Packed::new([edwards; 2]);
        products.include_packed(twos.len(), |index| factors(&twos[index], in_both_pairs));
        for one in last.as_chunks::<1>().0 {
            products.include(factors(one, &Packed::new([edwards])).unpack().factors());
        }
    }
}

fn is_real(index: usize, count: u32) -> Choice {
    count.ct_gt(&(index as u32))
}
