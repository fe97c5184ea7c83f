//! The reduction of signed columns modulo p.
//!
//! It carries the upper columns and folds each down by a row of the table, which holds its weight modulo
//! p. No row waits for another. The multiple of p that would remain is estimated beforehand, and is
//! subtracted as one more row. If the prime has the shape for it, Montgomery's reduction first divides
//! the low columns away, and only a few rows are left to fold.

use super::Fma;
use super::instructions::Avx;
use crate::compiler::{Step, Value};
use crate::formulas::{Backend, COLUMNS, Row, Writer, ZERO, even_parts};

impl Writer<'_, Fma> {
    /// The columns that Montgomery's reduction leaves.
    ///
    /// Row j multiplies p + 1 by the carried column j, and reaches only columns far above that one. So the
    /// blocks of columns can be finished one after the other, from the bottom up.
    /// Each block starts and ends in memory, so that all have the same instructions and share them.
    pub(super) fn divided(&mut self, mut columns: Vec<Value>) -> Vec<Value> {
        let (divided, first, factor) =
            (self.radix.divided, self.vectors(self.radix.step), &self.backend.factor);
        if divided == 0 {
            return columns;
        }
        let len = (factor.len() + Self::LANES - 1).next_multiple_of(Self::LANES);
        let limb = |i: usize| factor.get((i % len).wrapping_sub(i / len)).copied().unwrap_or(0);
        let copies = Vec::from_iter((0..Self::LANES * len).map(limb));
        self.carry(&mut columns, &(0..self.radix.step));
        for block in even_parts(first..columns.len(), Fma::BLOCK.min(first)) {
            columns = self.through_memory(&columns);
            let (copies, mut sums) =
                (self.constant_array(&copies), self.start_sums(&columns, false));
            let row = |index: usize| {
                let shift = index % Self::LANES;
                let entries = copies[shift * len / Self::LANES..]
                    [..self.vectors(factor.len() + shift)]
                    .to_vec();
                Row {
                    multiplier: self.broadcast(COLUMNS, index),
                    first: first + index / Self::LANES,
                    entries,
                }
            };
            let rows = Vec::from_iter((0..divided).map(row));
            self.end_piece_with(&mut sums[block.clone()]);
            self.add_rows(&rows, block.clone(), &mut sums);
            self.end_piece_with(&mut sums[block.clone()]);
            columns = self.join(&sums);
            self.carry(
                &mut columns,
                &(Self::LANES * block.start..divided.min(Self::LANES * block.end)),
            );
        }
        columns.split_off(self.vectors(divided))
    }

    /// The carried elements that these columns reduce to.
    pub(super) fn folded(&mut self, mut columns: Vec<Value>) -> Vec<Value> {
        let (Fma { rows, fractions, .. }, limbs, span) =
            (self.backend, self.radix.limbs, self.span());
        let first = limbs / span;
        self.carry(&mut columns, &(first * span..fractions.len() - 1));
        let quotient = self.quotient(&columns);
        let upper = self.stored(&[&columns[first..], &[quotient]].concat());
        // The last row's multiplier is the quotient, which has a vector of its own.
        let multipliers =
            (limbs % span..).take(rows.len() - 1).chain([(columns.len() - first) * span]);
        let multipliers = Vec::from_iter(multipliers.map(|index| self.broadcast(upper, index)));

        let vectors = 0..self.vectors(limbs);
        let lower =
            Vec::from_iter(vectors.clone().map(|i| self.keep(columns[i], i, |limb| limb < limbs)));
        let mut sums = self.start_sums(&lower, false);
        for block in even_parts(vectors, Fma::BLOCK) {
            let digit = |row: &[u64], limb: usize| row.get(limb).copied().unwrap_or(0);
            let part = rows.iter().flat_map(|row| {
                (block.start * span..block.end * span).map(move |limb| digit(row, limb))
            });
            let entries = self.constant_array(&Vec::from_iter(part));
            let row = |(entries, &multiplier): (&[Value], _)| Row {
                multiplier,
                first: block.start,
                entries: entries.to_vec(),
            };
            self.add_rows(
                &Vec::from_iter(entries.chunks(block.len()).zip(&multipliers).map(row)),
                block.clone(),
                &mut sums,
            );
        }

        // The terms of the top limb nearly cancel, so it keeps its own high part.
        let last = sums.len() - 1;
        let (highs, mut result) = (self.highs(&sums), self.join(&sums));
        let below = self.keep(result[last], last, |limb| limb < limbs);
        let own = self.keep(highs[last], last, |limb| limb + 1 == limbs);
        result[last] = self.plus(below, own);
        self.carry(&mut result, &(0..limbs - 1));
        result
    }

    /// The estimated quotient by p of what the columns fold to, in all lanes of each element.
    fn quotient(&mut self, columns: &[Value]) -> Value {
        // Two sums take the vectors in turn, so that each waits less for the one before.
        let mut sums = [ZERO; 2];
        for (vector, &columns) in
            columns.iter().enumerate().skip(self.radix.limbs.saturating_sub(2) / self.span())
        {
            self.program.schedule(Step::Compute(columns));
            let fractions = self.constant_at(vector, &self.backend.fractions, 0);
            sums[vector % 2] = self.add_product(sums[vector % 2], [columns, fractions]);
            self.program.schedule(Step::Compute(sums[vector % 2]));
        }
        // Addition commutes, so all lanes of an element end with the same sum.
        let mut sum = self.plus(sums[0], sums[1]);
        let ways = self.ways;
        for distance in [2, 1].into_iter().filter(|&distance| distance >= ways) {
            let other = self.shuffle([sum; 2], |lane| lane ^ distance);
            sum = self.plus(sum, other);
        }
        self.compute(Avx::Round, sum, sum)
    }
}
