//! A term, a carry and a square on unsigned limbs.

use std::ops::Range;

use super::Ifma;
use super::instructions::Avx512::{
    self, AddHigh, AddLow, Align, And, Permute, ShiftLeft, ShiftRight, SwapPairs, Xor,
};
use super::instructions::FACTOR_BITS;
use crate::compiler::Value;
use crate::formulas::{Backend, Everywhere, Factor, Sum, Writer, ZERO};
use crate::instruction::Operation;
use crate::routines::Job;

const LANES: usize = Avx512::LANES;

impl Backend for Ifma {
    type Operation = Avx512;

    const BLOCK: usize = 11;
    const DISTANCE: usize = 12;
    const FEWEST_USES: usize = 3;
    const SHARES_ROWS: bool = false;

    /// The method runs more instructions than pairs of rows alone do. It pays only where those would no
    /// longer fit the cache of decoded instructions, and a square always fits.
    fn uses_karatsuba(&self, is_square: bool) -> bool {
        self.radix.limbs >= 80 && !is_square
    }

    /// They fill whole vectors, and leave out the top columns, whose bounds must stay small.
    fn paired_columns(&self, limbs: usize) -> usize {
        if limbs < Self::FEWEST_LIMBS_FOR_PAIRS { 0 } else { (2 * limbs - 4) / LANES * LANES }
    }

    fn bias(&self, job: Job) -> Vec<u64> {
        let biases = match job {
            Job::Sub => return self.difference_bias(),
            Job::Product => return self.product_bias(),
            Job::Square | Job::FinishSum => return self.reduction_bias(),
            Job::Multiply => [self.product_bias(), self.reduction_bias()],
            _ => return Vec::new(),
        };
        let column = |column| biases.iter().filter_map(|bias| bias.get(column)).sum();
        (0..2 * self.radix.limbs).map(column).collect()
    }

    fn shuffle(writer: &mut Writer<'_, Self>, [a, b]: [Value; 2], lanes: &[usize]) -> Value {
        let are =
            |source: &dyn Fn(usize) -> usize| (0..LANES).all(|lane| lanes[lane] == source(lane));
        if are(&|lane| lanes[0] + lane) {
            writer.compute(Align(lanes[0]), b, a)
        } else if are(&|lane| lane ^ 1) {
            writer.compute(SwapPairs, a, a)
        } else {
            let indices = writer.lanes(|lane| lanes[lane] as u64);
            writer.update(Permute, indices, [a, b])
        }
    }

    fn term(writer: &mut Writer<'_, Self>, sum: Sum, ab: [Value; 2]) -> Sum {
        Sum {
            low: writer.update(AddLow, sum.low, ab),
            high: writer.update(AddHigh, sum.high, ab),
            ..sum
        }
    }

    /// A high half weighs 2^52, which is a few times as much as the next column.
    fn add_highs(writer: &mut Writer<'_, Self>, columns: Value, highs: Value) -> Value {
        let scaled = writer.compute(ShiftLeft(FACTOR_BITS - writer.radix.width), highs, highs);
        writer.plus(columns, scaled)
    }

    fn cut(
        writer: &mut Writer<'_, Self>,
        limbs: Value,
        vector: usize,
        range: &Range<usize>,
    ) -> [Value; 2] {
        let width = writer.radix.width as u64;
        [(And, (1 << width) - 1, u64::MAX), (ShiftRight, width, 64)].map(
            |(operation, inside, outside)| {
                let by = writer
                    .constant(vector, |limb| if range.contains(&limb) { inside } else { outside });
                writer.compute(operation, limbs, by)
            },
        )
    }

    fn add_cuts(writer: &mut Writer<'_, Self>, limbs: Value, cuts: Value) -> Value {
        writer.plus(limbs, cuts)
    }

    fn carry_operands(writer: &mut Writer<'_, Self>, factors: &mut [Factor]) {
        for factor in &mut factors[..writer.backend.carried_operands()] {
            writer.carry(&mut factor.vectors, &(0..factor.limbs - 1));
            factor.place = None;
        }
    }

    /// Twice the terms above the diagonal, and those on it. Pairs would gain little, because their
    /// corrections cost as much as in a product, which has twice the terms.
    fn square(writer: &mut Writer<'_, Self>, factor: &Factor) -> Vec<Value> {
        let mut grid = writer.grid(factor, factor);
        // Row j keeps the limbs above j, whose terms lie above column 2j. The last row has none.
        grid.rows.pop();
        for (index, row) in grid.rows.iter_mut().enumerate() {
            for (vector, entry) in (row.first..).zip(&mut row.entries) {
                *entry = writer.keep(*entry, vector, |column| column > 2 * index);
            }
        }
        let mut sums = vec![Sum::starting_at(ZERO); writer.vectors(2 * factor.limbs)];
        writer.add_grid(&grid, &mut sums, &[]);

        let mut columns = writer.join(&sums);
        for (vector, columns) in columns.iter_mut().enumerate() {
            // The square of limb i has its low half in column 2i, and its high half in the next.
            let Sum { low, high, .. } =
                Self::term(writer, Sum::starting_at(ZERO), [factor.vectors[vector / 2]; 2]);
            let high = Self::add_highs(writer, ZERO, high);
            let (ways, first) = (writer.ways, vector % 2 * writer.span());
            let diagonal = writer.shuffle([low, high], |lane| {
                let column = first + lane / ways;
                column % 2 * LANES + column / 2 * ways + lane % ways
            });
            let twice = writer.plus(*columns, *columns);
            *columns = writer.plus(twice, diagonal);
        }
        columns
    }

    /// The first multipliers are carried here, which saves them a trip through memory.
    fn begin_reduction(writer: &mut Writer<'_, Self>, columns: &mut [Value]) {
        writer.carry(columns, &writer.backend.stages()[0]);
    }

    fn reduce(writer: &mut Writer<'_, Self>) -> Vec<Value> {
        writer.reduce_in_stages()
    }

    fn has_loose_elements(&self) -> bool {
        true
    }

    /// Flipping all bits of b gives −b − 1. So this adds (b, a) to (a, `bias` − b).
    fn sum_and_difference(writer: &mut Writer<'_, Self>, pairs: Value, bias: &[u64]) -> Value {
        let ways = writer.ways;
        let second_lanes = writer.lanes(|lane| if lane % 2 == 1 { u64::MAX } else { 0 });
        let bias =
            writer.lanes(|lane| (lane % 2) as u64 * (bias.get(lane / ways).unwrap_or(&0) + 1));
        let (flipped, swapped) = (writer.compute(Xor, pairs, second_lanes), writer.swapped(pairs));
        let shifted = writer.plus(flipped, bias);
        writer.plus(shifted, swapped)
    }

    /// The top limb is folded down by its row.
    fn carry_sum(
        writer: &mut Writer<'_, Self>,
        limbs: Vec<Value>,
        everywhere: Everywhere<'_, Self>,
    ) -> Vec<Value> {
        let (backend, top) = (writer.backend, everywhere(writer, writer.radix.limbs - 1));
        let mut sums = writer.below_the_top(&limbs);
        for (vector, sum) in sums[..writer.vectors(backend.last_digit() + 1)].iter_mut().enumerate()
        {
            let weight = writer.constant_at(vector, &backend.rows[0], 0);
            *sum = Self::term(writer, *sum, [top, weight]);
        }
        let mut limbs = writer.join(&sums);
        writer.carry(&mut limbs, &(0..backend.radix.limbs - 1));
        limbs
    }
}
