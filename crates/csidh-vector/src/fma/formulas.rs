//! A term, a carry and a square on signed limbs in doubles.

use std::ops::Range;

use super::Fma;
use super::constants::power_of_two;
use super::instructions::Avx::{self, AddProduct, Halves, Interleave, Multiply};
use super::instructions::PRECISION;
use crate::compiler::{Formula, Value};
use crate::formulas::{Backend, Everywhere, Factor, Sum, Writer, ZERO};
use crate::instruction::{Place, Source};

/// The middle of the doubles whose last place is 2^`exponent`. Adding a smaller number to it rounds that
/// number to a multiple of 2^`exponent`.
fn rounder(exponent: usize) -> u64 {
    (3.0 * power_of_two(PRECISION - 2 + exponent as i32)).to_bits()
}

impl Fma {
    /// From this length on, Karatsuba's method saves more than its additions and carries cost.
    const FEWEST_LIMBS_FOR_KARATSUBA: usize = 60;

    /// The most terms that one column of a product gets before it is carried.
    pub(super) fn longest_column(limbs: usize) -> usize {
        if limbs >= Self::FEWEST_LIMBS_FOR_KARATSUBA { limbs.div_ceil(2) } else { limbs }
    }
}

impl Backend for Fma {
    type Operation = Avx;

    const BLOCK: usize = 7;
    const DISTANCE: usize = 0;
    const FEWEST_USES: usize = 7;
    const SHARES_ROWS: bool = true;

    fn uses_karatsuba(&self, _: bool) -> bool {
        Self::longest_column(self.radix.limbs) < self.radix.limbs
    }

    /// AVX moves lanes only within a half, or as a whole half. So this gathers the halves that hold the
    /// even lanes, and those that hold the odd ones, and then interleaves them.
    fn shuffle(writer: &mut Writer<'_, Self>, ab: [Value; 2], lanes: &[usize]) -> Value {
        let [even, odd] =
            [0, 1].map(|first| writer.halves(ab, [lanes[first] / 2, lanes[first + 2] / 2]));
        match lanes.iter().enumerate().map(|(lane, source)| (source % 2) << lane).sum() {
            0b1010 if even == odd => even,
            bits => writer.compute(Interleave(bits), even, odd),
        }
    }

    /// The compiler copies a single element in halves, and a wider load would have to wait until those
    /// stores had reached the cache.
    fn operand(writer: &mut Writer<'_, Self>, from: Place, words: usize) -> Value {
        if writer.ways == 1 {
            writer.fetch(Source::Halves(from, from.plus(2)))
        } else {
            writer.load(from, words)
        }
    }

    fn start_of_highs(writer: &mut Writer<'_, Self>, is_product: bool) -> Value {
        let exponent = writer.radix.width + if is_product { writer.backend.coarseness } else { 0 };
        writer.lanes(|_| rounder(exponent))
    }

    /// The first multiplication rounds the term into `high`, and the second finds what that rounding lost.
    fn term(writer: &mut Writer<'_, Self>, sum: Sum, ab: [Value; 2]) -> Sum {
        let high = writer.update(AddProduct, sum.high, ab);
        let taken = writer.minus(sum.high, high);
        let lost = writer.update(AddProduct, taken, ab);
        Sum { low: writer.plus(sum.low, lost), high, ..sum }
    }

    fn add_highs(writer: &mut Writer<'_, Self>, columns: Value, highs: Value) -> Value {
        let down = power_of_two(-(writer.radix.width as i32));
        let down = writer.lanes(|_| down.to_bits());
        writer.add_product(columns, [highs, down])
    }

    fn cut(
        writer: &mut Writer<'_, Self>,
        limbs: Value,
        vector: usize,
        range: &Range<usize>,
    ) -> [Value; 2] {
        // A limb outside the range is rounded so coarsely that nothing is cut off.
        let exponents = [PRECISION as usize + 2, writer.radix.width];
        let rounder =
            writer.constant(vector, |limb| rounder(exponents[usize::from(range.contains(&limb))]));
        let rounded = writer.plus(limbs, rounder);
        let cut = writer.minus(rounded, rounder);
        [writer.minus(limbs, cut), cut]
    }

    fn add_cuts(writer: &mut Writer<'_, Self>, limbs: Value, cuts: Value) -> Value {
        Self::add_highs(writer, limbs, cuts)
    }

    /// Row j multiplies limb j by itself, and by twice each limb above it.
    fn square(writer: &mut Writer<'_, Self>, factor: &Factor) -> Vec<Value> {
        let two = writer.lanes(|_| 2f64.to_bits());
        let vectors =
            factor.vectors.iter().map(|&limbs| writer.compute(Multiply, limbs, two)).collect();
        let mut grid = writer.grid(&Factor { vectors, place: None, ..*factor }, factor);
        for (index, row) in grid.rows.iter_mut().enumerate() {
            let vector = 2 * index / writer.span();
            let (below, rest) = row.entries.split_at_mut(vector - row.first);
            below.fill(ZERO);
            let weight =
                |column| (column as f64 - 2.0 * index as f64 + 0.5).clamp(0.0, 1.0).to_bits();
            let weights = writer.constant(vector, weight);
            rest[0] = if writer.span() == 1 {
                row.multiplier
            } else {
                writer.compute(Multiply, rest[0], weights)
            };
        }
        let mut sums = writer.start_sums(&vec![ZERO; writer.vectors(2 * factor.limbs)], true);
        writer.add_grid(&grid, &mut sums, &[]);
        writer.join(&sums)
    }

    fn carry_part(writer: &mut Writer<'_, Self>, part: &mut [Value], columns: usize) {
        writer.carry(part, &(0..columns - 1));
    }

    fn reduce(writer: &mut Writer<'_, Self>) -> Vec<Value> {
        let columns = writer.columns();
        let columns = writer.divided(columns);
        writer.folded(columns)
    }

    fn has_loose_elements(&self) -> bool {
        self.loose
    }

    fn sum_and_difference(writer: &mut Writer<'_, Self>, pairs: Value, _: &[u64]) -> Value {
        let (signs, swapped) =
            (writer.lanes(|lane| [1.0, -1f64][lane % 2].to_bits()), writer.swapped(pairs));
        writer.add_product(swapped, [pairs, signs])
    }

    /// The nearest multiple of p is subtracted, as the two top limbs estimate it.
    fn carry_sum(
        writer: &mut Writer<'_, Self>,
        mut limbs: Vec<Value>,
        everywhere: Everywhere<'_, Self>,
    ) -> Vec<Value> {
        let (Fma { fractions, rows, .. }, count) = (writer.backend, writer.radix.limbs);
        let estimate = (count.saturating_sub(2)..count).fold(ZERO, |estimate, limb| {
            let factors = [everywhere(writer, limb), writer.lanes(|_| fractions[limb])];
            writer.add_product(estimate, factors)
        });
        let quotient = writer.compute(Avx::Round, estimate, estimate);
        for (vector, limbs) in limbs.iter_mut().enumerate() {
            let minus_p = writer.constant_at(vector, &rows[rows.len() - 1], 0);
            *limbs = writer.add_product(*limbs, [quotient, minus_p]);
        }
        writer.carry(&mut limbs, &(0..count - 1));
        limbs
    }
}

impl Writer<'_, Fma> {
    /// `old` + ab, rounded once.
    pub(super) fn add_product(&mut self, old: Value, [a, b]: [Value; 2]) -> Value {
        match old {
            _ if a == ZERO || b == ZERO => old,
            ZERO => self.compute(Multiply, a, b),
            _ => self.update(AddProduct, old, [a, b]),
        }
    }

    /// Two of the four halves of a and b. Those that are in memory are read from there.
    fn halves(&mut self, ab: [Value; 2], halves: [usize; 2]) -> Value {
        let values = halves.map(|half| ab[half / 2]);
        let place = |index: usize| match self.program.formula(values[index]) {
            Formula::Fetch(source @ (Source::Vector(..) | Source::Halves(..))) => {
                source.word(halves[index] % 2 * 2, 4)
            }
            _ => None,
        };
        match (place(0), place(1)) {
            _ if values[0] == values[1]
                && (values[0] == ZERO || halves.map(|half| half % 2) == [0, 1]) =>
            {
                values[0]
            }
            (Some(low), Some(high)) if low == high => self.fetch(Source::Broadcast(low, 2)),
            (Some(low), Some(high)) => self.fetch(Source::Halves(low, high)),
            _ => self.compute(Halves(halves), ab[0], ab[1]),
        }
    }
}
