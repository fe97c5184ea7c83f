//! The routines for sums and differences.

use super::{Backend, Writer, argument};
use crate::Sign;
use crate::compiler::Value;
use crate::routines::Job;

impl<B: Backend> Writer<'_, B> {
    /// For each sign, writes the first operand plus or minus the second. A result that is not `carried`
    /// is loose, if the backend has room for that.
    pub(super) fn add(&mut self, signs: &[Sign], carried: bool) {
        let operands = [1, 2].map(argument);
        for (index, &sign) in signs.iter().enumerate() {
            let bias = self.backend.bias(if sign == Sign::Plus { Job::Add } else { Job::Sub });
            let combine = |writer: &mut Writer<'_, B>, [a, b]: [Value; 2], bias: Value| {
                let a = writer.plus(a, bias);
                if sign == Sign::Plus { writer.plus(a, b) } else { writer.minus(a, b) }
            };
            let [a, b] = operands.map(|place| self.read_elements(place));
            let mut limbs = Vec::from_iter((0..a.len()).map(|vector| {
                let bias = self.constant_at(vector, &bias, 0);
                combine(self, [a[vector], b[vector]], bias)
            }));
            if carried || !self.backend.has_loose_elements() {
                limbs = B::carry_sum(self, limbs, &|writer, limb| {
                    let limbs = operands.map(|place| writer.broadcast(place, limb));
                    let bias = writer.lanes(|_| bias.get(limb).copied().unwrap_or(0));
                    combine(writer, limbs, bias)
                });
            }
            self.write_elements(argument(0).plus(index * self.radix.slots()), &limbs);
            self.program.fence();
        }
    }

    /// Writes the loose (a + b, a − b) for each packed pair (a, b).
    pub(super) fn add_pairs(&mut self) {
        let (bias, span) = (self.backend.bias(Job::Sub), self.span());
        let pairs = self.read_elements(argument(1)).into_iter().enumerate();
        let mut limbs = Vec::from_iter(pairs.map(|(vector, pairs)| {
            B::sum_and_difference(self, pairs, bias.get(vector * span..).unwrap_or_default())
        }));
        if !self.backend.has_loose_elements() {
            limbs = B::carry_sum(self, limbs, &|writer, limb| {
                let pairs = writer.broadcast(argument(1), limb);
                B::sum_and_difference(writer, pairs, &[])
            });
        }
        self.write_elements(argument(0), &limbs);
    }
}
