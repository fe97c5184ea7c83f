//! The routines that work on the unreduced columns, with which the work area starts.
//!
//! Row j of a product multiplies the first factor by limb j of the second. With s limbs of an element
//! in a vector, the row takes the first factor moved up by j mod s limbs, so that its terms line up
//! with the columns.

use super::{Backend, Grid, Row, Writer, ZERO, argument};
use crate::compiler::Value;
use crate::instruction::Place;
use crate::routines::Job;

pub(crate) const COLUMNS: Place = argument(0);

/// One side of a product.
#[derive(Clone)]
pub(crate) struct Factor {
    pub(crate) vectors: Vec<Value>,
    pub(crate) limbs: usize,
    /// Where its limbs are in memory, if they are.
    pub(crate) place: Option<Place>,
}

impl<B: Backend> Writer<'_, B> {
    /// Reserves the columns' part of the work area, and returns what they hold at first.
    pub(crate) fn columns(&mut self) -> Vec<Value> {
        let vectors = self.vectors(2 * self.radix.limbs);
        assert_eq!(self.reserve(vectors), COLUMNS);
        self.read(COLUMNS, Self::LANES * vectors)
    }

    pub(crate) fn write_columns(&mut self, columns: &[Value]) {
        self.write(COLUMNS, Self::LANES * columns.len(), columns);
    }

    /// Stores the columns and reads them again. This ends a piece, which is a stretch of code that may
    /// become a subroutine.
    pub(crate) fn through_memory(&mut self, columns: &[Value]) -> Vec<Value> {
        self.write_columns(columns);
        self.program.fence();
        self.read(COLUMNS, Self::LANES * columns.len())
    }

    /// Sets the columns so that they reduce to the operand, or else to zero.
    pub(super) fn start_sum(&mut self, has_operand: bool) {
        let mut columns = vec![ZERO; self.columns().len()];
        if has_operand {
            let limbs = self.read_elements(argument(1));
            columns[self.vectors(self.radix.divided)..][..limbs.len()].copy_from_slice(&limbs);
        }
        self.write_columns(&columns);
    }

    /// Adds a product to the columns, or sets them to a product or a square that is ready for its reduction.
    pub(super) fn product(&mut self, job: Job) {
        let mut columns = self.columns();
        if job != Job::Product {
            columns.fill(ZERO);
        }
        self.add_constant(&mut columns, &self.backend.bias(job));
        let is_karatsuba = self.backend.uses_karatsuba(job == Job::Square);
        if job != Job::Square && B::SHARES_ROWS && self.radix.limbs > 12 && !is_karatsuba {
            // Both jobs now go on with the same instructions, which are long enough to be worth sharing.
            columns = self.through_memory(&columns);
        }
        let operands = (1..if job == Job::Square { 2 } else { 3 }).map(argument);
        let mut factors = Vec::from_iter(operands.map(|place| Factor {
            vectors: self.read_elements(place),
            limbs: self.radix.limbs,
            place: Some(place),
        }));
        if job != Job::Square {
            B::carry_operands(self, &mut factors);
        }
        let mut columns = match is_karatsuba {
            true => self.karatsuba(&columns, &factors),
            false => {
                self.schoolbook(&columns, &factors, self.backend.paired_columns(self.radix.limbs))
            }
        };
        if job != Job::Product {
            B::begin_reduction(self, &mut columns);
        }
        self.write_columns(&columns);
    }

    /// The columns plus the product of two factors, or plus the square of one, term by term.
    pub(super) fn schoolbook(
        &mut self,
        columns: &[Value],
        factors: &[Factor],
        paired_columns: usize,
    ) -> Vec<Value> {
        let [first, second] = factors else {
            let square = B::square(self, &factors[0]);
            return square
                .into_iter()
                .zip(columns)
                .map(|(new, &old)| self.plus(new, old))
                .collect();
        };
        let grid = Grid {
            pairs: if paired_columns > 0 { second.limbs / 2 } else { 0 },
            paired_columns,
            ..self.grid(first, second)
        };
        let mut sums = self.start_sums(columns, true);
        self.add_grid(&grid, &mut sums, &[]);
        self.join(&sums)
    }

    /// The rows of the product of two factors.
    pub(crate) fn grid(&mut self, first: &Factor, second: &Factor) -> Grid {
        let (span, multipliers) =
            (self.span(), second.place.unwrap_or_else(|| self.stored(&second.vectors)));
        let copy = |shift| {
            let vectors = 0..self.vectors(first.limbs + shift);
            vectors.map(|vector| self.moved_up(&first.vectors, shift, vector)).collect()
        };
        let copies: Vec<Vec<Value>> = (0..span).map(copy).collect();
        if B::SHARES_ROWS && (span > 1 || first.place.is_none()) {
            // The copies of one vector lie together, since they are made from the same limbs.
            let of_vector =
                |vector| copies.iter().filter_map(move |copy| copy.get(vector).copied());
            self.stored(&Vec::from_iter((0..=first.vectors.len()).flat_map(of_vector)));
        }
        let row = |index: usize| Row {
            multiplier: self.broadcast(multipliers, index),
            first: index / span,
            entries: copies[index % span].clone(),
        };
        Grid {
            period: if B::SHARES_ROWS { 1 } else { span },
            ..Grid::of((0..second.limbs).map(row).collect())
        }
    }

    /// Carries the columns, to make room for more products.
    pub(super) fn carry_columns(&mut self) {
        let mut columns = self.columns();
        self.carry(&mut columns, &(0..2 * self.radix.limbs - 1));
        self.write_columns(&columns);
    }

    /// Leaves a sum of products as a single product is left, ready for its reduction.
    pub(super) fn finish_sum(&mut self) {
        let mut columns = self.columns();
        self.add_constant(&mut columns, &self.backend.bias(Job::FinishSum));
        B::begin_reduction(self, &mut columns);
        self.write_columns(&columns);
    }

    pub(super) fn reduce(&mut self) {
        let limbs = B::reduce(self);
        self.write_elements(argument(1), &limbs);
    }
}
