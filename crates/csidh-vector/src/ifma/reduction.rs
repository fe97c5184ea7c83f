//! The kernels that carry unreduced columns, and that reduce them modulo p.
//!
//! A reduction carries the upper columns and folds each down by a row of the table, which holds its
//! weight modulo p. No row waits for another. The top limb takes the overflow, so there is no quotient.

use std::ops::Range;

use super::instruction::Operation::Add;
use super::instruction::{Instruction, LANES, Place, Zmm};
use super::product::Rows;
use super::writer::{Accumulator, RESULTS, SCRATCH, Writer, ZERO};

/// With this many rows, a sum across the lanes costs less than the terms that it saves.
const MANY_ROWS: usize = 12;

impl Writer<'_> {
    /// The kernel that carries the columns, to make room for more products.
    pub(super) fn carry_columns(&mut self) {
        self.carry_in_place(0..2 * self.radix.limbs - 1);
    }

    /// The kernel that reduces the columns to packed elements at rsi.
    pub(super) fn reduce(&mut self) {
        let (limbs, divided) = (self.radix.limbs, self.radix.montgomery.columns);
        self.radix.montgomery.steps().for_each(|step| self.divide_away(step));
        self.carry_in_place(divided + limbs - 1..2 * limbs - 1);
        let without_row = divided + limbs - 1 + self.radix.rows.len()..2 * limbs;
        let from = self.column(0).plus(self.ways * without_row.start);
        self.push(Instruction::Skip { from, words: self.ways * without_row.len() });
        let first = self.vectors(divided);
        self.fold(
            |writer, vector, to| writer.load(to, writer.column(first + vector)),
            |writer, block| writer.add_rows(block, writer.column(first)),
        );
    }

    /// One step of Montgomery's reduction: the carried columns are replaced by their multiple of p + 1.
    fn divide_away(&mut self, step: Range<usize>) {
        self.carry_in_place(step.clone());
        let (factor, first) = (&self.radix.factor, step.start + self.radix.montgomery.step);
        let rows = Rows {
            count: step.len(),
            multipliers: self.column(self.vectors(step.start)),
            limbs: factor.iter().take_while(|&&limb| limb == 0).count()..factor.len(),
            first_vector: self.vectors(first),
            is_triangle: false,
        };
        let moved_up = |writer: &mut Self, vector, shift| {
            let limb = |position: usize| position.checked_sub(shift).and_then(|i| factor.get(i));
            let constant =
                writer.constant(vector, |position| limb(position).map_or(0, |&limb| limb));
            writer.load(SCRATCH[0], constant);
            SCRATCH[0]
        };
        self.columns(
            rows.first_vector..self.vectors(first + rows.count + rows.limbs.end),
            |writer, vector, to| writer.load(to, writer.column(vector)),
            |writer, block| writer.rows(&rows, block, moved_up),
            |writer, vector, columns| writer.store(writer.column(vector), columns),
        );
    }

    /// Adds rows of the table to the limbs below the top one, carries, and stores the results. `start`
    /// loads a vector of those limbs, and `terms` adds the rows to the accumulators of a block.
    pub(super) fn fold(
        &mut self,
        start: impl Fn(&mut Self, usize, Zmm),
        terms: impl Fn(&mut Self, &Range<usize>),
    ) {
        let top = self.radix.limbs - 1;
        self.columns(
            0..self.vectors(top + 1),
            |writer, vector, to| {
                start(writer, vector, to);
                if vector == top / writer.span() {
                    writer.keep(to, to, vector, |limb| limb < top);
                }
            },
            terms,
            |writer, vector, limbs| {
                writer.carry(limbs, vector, &(0..top));
                writer.store_limbs(RESULTS, limbs, vector);
            },
        );
        for padding in self.padded_vectors().skip(self.vectors(top + 1)) {
            self.store_limbs(RESULTS, ZERO, padding);
        }
    }

    /// Adds `multiplier` times one row of the table to these vectors, whose accumulators start at
    /// slot `first`.
    pub(super) fn add_row(
        &mut self,
        row: usize,
        multiplier: Zmm,
        vectors: &Range<usize>,
        first: usize,
    ) {
        let row = &self.radix.rows[row];
        for (slot, vector) in (first..).zip(vectors.clone()) {
            let weight = self.constant(vector, |limb| row.get(limb).map_or(0, |&digit| digit));
            self.term(Accumulator::slot(slot), multiplier, weight);
        }
    }

    /// Adds to a block every row of the table, each times its column. `columns` is the lowest of those
    /// that Montgomery's steps have left.
    fn add_rows(&mut self, block: &Range<usize>, columns: Place) {
        let (radix, span) = (self.radix, self.span());
        let mut vectors = block.start..block.end.min(self.vectors(radix.digits_of_p()));
        let last = radix.digits_of_p() - 1;
        if last % span == 0 && block.contains(&(last / span)) && radix.rows.len() >= MANY_ROWS {
            vectors.end -= 1;
            self.add_last_digits(Accumulator::slot(vectors.len()), columns);
        }
        // With few vectors, the rows take two sets of accumulators in turn, so that a multiplication
        // need not wait for the one before.
        let sets = if block.len() <= 3 { 2 } else { 1 };
        let spares = (0..(sets - 1) * vectors.len())
            .map(|slot| [slot, block.len() + slot].map(Accumulator::slot));
        for [_, Accumulator { low, high }] in spares.clone() {
            [low, high].into_iter().for_each(|half| self.push(Instruction::Zero(half)));
        }
        for row in 0..radix.rows.len() {
            self.broadcast(SCRATCH[0], columns, radix.limbs - 1 + row);
            self.add_row(row, SCRATCH[0], &vectors, row % sets * block.len());
        }
        for [sum, spare] in spares {
            self.compute(Add, sum.low, sum.low, spare.low);
            self.compute(Add, sum.high, sum.high, spare.high);
        }
    }

    /// Adds the terms of every row's last digit, which is alone in its vector. Row by row, the other
    /// lanes would be idle. So this multiplies whole vectors of columns, and then sums their lanes.
    fn add_last_digits(&mut self, sum: Accumulator, columns: Place) {
        let (radix, [limbs, low, high]) = (self.radix, SCRATCH);
        let (first, last) = (radix.limbs - 1, radix.digits_of_p() - 1);
        let row = |column: usize| column.checked_sub(first).and_then(|row| radix.rows.get(row));
        [low, high].into_iter().for_each(|half| self.push(Instruction::Zero(half)));
        for vector in first / self.span()..self.vectors(first + radix.rows.len()) {
            let digits = self.constant(vector, |column| row(column).map_or(0, |row| row[last]));
            self.load(limbs, columns.plus(LANES * vector));
            self.term(Accumulator { low, high }, limbs, digits);
        }
        for (half, sum) in [(low, sum.low), (high, sum.high)] {
            for distance in (self.ways.ilog2()..LANES.ilog2()).map(|bit| 1 << bit) {
                self.permute(limbs, half, |lane| lane ^ distance);
                self.compute(Add, half, half, limbs);
            }
            self.keep(half, half, 0, |limb| limb == 0);
            self.compute(Add, sum, sum, half);
        }
    }
}
