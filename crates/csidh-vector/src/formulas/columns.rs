//! Sums of terms, and the carries between columns.

use std::ops::Range;

use super::{Backend, Writer, ZERO};
use crate::compiler::{Step, Value};

/// The terms of one vector of columns. A term is too long for a lane, so its low and its high part are
/// summed apart.
#[derive(Clone, Copy)]
pub(crate) struct Sum {
    pub(crate) low: Value,
    pub(crate) high: Value,
    /// What `high` started at.
    pub(crate) start: Value,
}

impl Sum {
    pub(crate) const fn starting_at(low: Value) -> Self {
        Self { low, high: ZERO, start: ZERO }
    }
}

impl<B: Backend> Writer<'_, B> {
    /// Starts a sum on each vector of these columns, for a product or else for a reduction.
    pub(crate) fn start_sums(&mut self, columns: &[Value], is_product: bool) -> Vec<Sum> {
        let start = B::start_of_highs(self, is_product);
        columns.iter().map(|&low| Sum { low, high: start, start }).collect()
    }

    /// Makes this sum the next thing that the routine computes.
    pub(crate) fn schedule(&mut self, sum: Sum) {
        [sum.low, sum.high].into_iter().for_each(|part| self.program.schedule(Step::Compute(part)));
    }

    /// The high parts of these sums.
    pub(crate) fn highs(&mut self, sums: &[Sum]) -> Vec<Value> {
        sums.iter().map(|sum| self.minus(sum.high, sum.start)).collect()
    }

    /// The columns of these sums: each has its own low part, and the high part of the one below.
    pub(crate) fn join(&mut self, sums: &[Sum]) -> Vec<Value> {
        let highs = self.highs(sums);
        let column = |(vector, sum): (usize, &Sum)| match self.moved_up(&highs, 1, vector) {
            ZERO => sum.low,
            highs => B::add_highs(self, sum.low, highs),
        };
        sums.iter().enumerate().map(column).collect()
    }

    /// Each limb in the range keeps the bits of its width and adds the rest to the next, all at once.
    pub(crate) fn carry(&mut self, limbs: &mut [Value], range: &Range<usize>) {
        if range.is_empty() {
            return;
        }
        let mut cuts = vec![ZERO; limbs.len()];
        for vector in range.start / self.span()..self.vectors(range.end) {
            if limbs[vector] != ZERO {
                [limbs[vector], cuts[vector]] = B::cut(self, limbs[vector], vector, range);
            }
        }
        for (vector, limbs) in limbs[..self.vectors(range.end + 1)].iter_mut().enumerate() {
            *limbs = match self.moved_up(&cuts, 1, vector) {
                ZERO => *limbs,
                cuts => B::add_cuts(self, *limbs, cuts),
            };
        }
    }

    pub(crate) fn add_constant(&mut self, limbs: &mut [Value], constant: &[u64]) {
        for (vector, limbs) in limbs.iter_mut().enumerate() {
            let constant = self.constant_at(vector, constant, 0);
            *limbs = self.plus(*limbs, constant);
        }
    }
}
