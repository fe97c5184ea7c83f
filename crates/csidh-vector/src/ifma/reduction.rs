//! The reduction of unsigned columns modulo p.
//!
//! A reduction carries the upper columns and folds each down by a row of the table, which holds its
//! weight modulo p. The top limb takes the overflow, so there is no quotient, and no row of a fold waits
//! for another. A long element takes several folds, which share one table that fits the L1 cache.

use std::ops::Range;

use super::Ifma;
use crate::compiler::Value;
use crate::formulas::{Backend, COLUMNS, Grid, Row, Sum, Writer, ZERO};
use crate::instruction::Place;

impl Writer<'_, Ifma> {
    /// Reduces columns whose first stage is carried already.
    pub(super) fn reduce_in_stages(&mut self) -> Vec<Value> {
        let (limbs, divided, mut columns) = (self.radix.limbs, self.radix.divided, self.columns());
        // Multipliers are broadcast from memory, where those of the first stage are already.
        for (index, step) in self.radix.steps().enumerate() {
            if index > 0 {
                self.carry(&mut columns, &step);
                columns = self.through_memory(&columns);
            }
            self.divide_away(step, &mut columns);
            // Steps that start and end in memory have the same instructions, and become one subroutine.
            columns = self.through_memory(&columns);
        }
        for (index, fold) in self.backend.folds().into_iter().enumerate() {
            // The last carry of a fold is a multiplier too.
            let vectors = fold.start / self.span()..self.vectors(fold.end + 1);
            let mut place = COLUMNS.plus(Self::LANES * vectors.start);
            if index > 0 || divided > 0 {
                self.carry(&mut columns, &fold);
                place = self.stored(&columns[vectors]);
            }
            self.fold(fold.clone(), place.plus(fold.start % self.span() * self.ways), &mut columns);
        }
        let mut result = columns[self.vectors(divided)..][..self.vectors(limbs)].to_vec();
        self.carry(&mut result, &(0..limbs - 1));
        result
    }

    /// Replaces these carried columns, and the one that took their last carry, by their multiples of
    /// the table's rows. The rows are moved up so that their top limb is the first of those columns.
    fn fold(&mut self, carried: Range<usize>, multipliers: Place, columns: &mut [Value]) {
        let (rows, last) = (&self.backend.rows, self.backend.last_digit());
        let rows = &rows[..rows.len().min(carried.len() + 1)];
        let row = |(index, row): (usize, &Vec<u64>)| {
            self.constant_row(multipliers, index, &row[..last], 0)
        };
        let grid = Grid {
            rows: rows.iter().enumerate().map(row).collect(),
            period: 1,
            pairs: carried.len() / 2,
            paired_columns: last,
            is_constant: true,
        };
        let columns = &mut columns[self.vectors(carried.start - (self.radix.limbs - 1))..];
        let (mut sums, last_digits) =
            (self.below_the_top(columns), self.last_digits(columns, rows));
        self.add_grid(&grid, &mut sums, &last_digits);
        let (sum, more) = (&mut sums[last / self.span()], last_digits[last_digits.len() - 1]);
        (sum.low, sum.high) = (self.plus(sum.low, more.low), self.plus(sum.high, more.high));
        columns[..sums.len()].copy_from_slice(&self.join(&sums));
    }

    /// One step of Montgomery's reduction: the carried columns are replaced by their multiple of p + 1.
    fn divide_away(&mut self, step: Range<usize>, columns: &mut [Value]) {
        let (backend, multipliers) = (self.backend, COLUMNS.plus(step.start));
        let zeros = backend.factor.iter().take_while(|&&limb| limb == 0).count();
        let (factor, first) = (&backend.factor[zeros..], self.radix.step + zeros);
        let grid = Grid {
            rows: (0..step.len())
                .map(|row| self.constant_row(multipliers, row, factor, first + step.start + row))
                .collect(),
            period: self.span(),
            pairs: step.len() / 2,
            paired_columns: step.end - 1 + first + factor.len(),
            is_constant: true,
        };
        let columns = &mut columns[..self.vectors(grid.paired_columns + 1)];
        let mut sums: Vec<_> = columns.iter().copied().map(Sum::starting_at).collect();
        self.add_grid(&grid, &mut sums, &[]);
        columns.copy_from_slice(&self.join(&sums));
    }

    /// The row of this multiplier and these digits, the lowest of which is in column `first`.
    fn constant_row(
        &mut self,
        multipliers: Place,
        index: usize,
        digits: &[u64],
        first: usize,
    ) -> Row {
        let vectors = first / self.span()..self.vectors(first + digits.len());
        let entries =
            vectors.clone().map(|vector| self.constant_at(vector, digits, first)).collect();
        Row { multiplier: self.broadcast(multipliers, index), first: vectors.start, entries }
    }

    /// The sums that a fold starts from: the limbs of an element without the top one.
    pub(super) fn below_the_top(&mut self, limbs: &[Value]) -> Vec<Sum> {
        let top = self.radix.limbs - 1;
        (0..self.vectors(top + 1))
            .map(|vector| Sum::starting_at(self.keep(limbs[vector], vector, |limb| limb < top)))
            .collect()
    }

    /// Sums the terms of every row's last digit, and returns each partial sum. These terms decide
    /// how large the top limb can be, so they stay out of the pairs. This multiplies whole vectors of
    /// columns, and then adds up their lanes.
    fn last_digits(&mut self, columns: &[Value], rows: &[Vec<u64>]) -> Vec<Sum> {
        let (first, last) = (self.radix.limbs - 1, self.backend.last_digit());
        let digits: Vec<_> = rows.iter().map(|row| row[last]).collect();
        let (mut partial, mut sum) = (Vec::new(), Sum::starting_at(ZERO));
        let vectors = first / self.span()..self.vectors(first + digits.len());
        for (vector, &multipliers) in vectors.clone().zip(&columns[vectors]) {
            let digits = self.constant_at(vector, &digits, first);
            sum = Ifma::term(self, sum, [multipliers, digits]);
            partial.push(sum);
        }
        let [low, high] = [sum.low, sum.high].map(|mut half| {
            for distance in (self.ways.ilog2()..Self::LANES.ilog2()).map(|bit| 1 << bit) {
                let rotated = self.shuffle([half; 2], |lane| distance + lane);
                half = self.plus(half, rotated);
            }
            self.keep(half, last / self.span(), |limb| limb == last)
        });
        partial.push(Sum { low, high, ..sum });
        partial
    }
}
