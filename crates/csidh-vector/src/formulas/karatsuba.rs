//! One level of Karatsuba's method. With x the weight of the upper halves,
//!
//! ```text
//! (a₀ + a₁x)(b₀ + b₁x) = a₀b₀ + ((a₀ + a₁)(b₀ + b₁) − a₀b₀ − a₁b₁)x + a₁b₁x²
//! ```
//!
//! That saves a quarter of the terms. The three products have the same instructions, so they also
//! become one subroutine, with about a third of the code of a whole product.

use super::{Backend, Factor, Writer, ZERO};
use crate::compiler::Value;
use crate::instruction::Place;

impl<B: Backend> Writer<'_, B> {
    /// The columns plus the product of two factors, or plus the square of one.
    pub(super) fn karatsuba(&mut self, columns: &[Value], factors: &[Factor]) -> Vec<Value> {
        let half = self.radix.limbs.div_ceil(2);
        let parts = Vec::from_iter(factors.iter().map(|factor| self.halves_and_sum(factor, half)));
        self.program.fence();

        let zero = vec![ZERO; self.vectors(2 * half)];
        let paired_columns = self.backend.paired_columns(self.radix.limbs - half);
        let places = [0, 1, 2].map(|part| {
            let (product, reserved) = (self.reserve(zero.len()), self.reserved);
            let factors = Vec::from_iter(parts.iter().map(|places| Factor {
                vectors: self.read(places[part], Self::LANES * self.vectors(half)),
                limbs: half,
                place: Some(places[part]),
            }));
            let mut columns = self.schoolbook(&zero, &factors, paired_columns);
            B::carry_part(self, &mut columns, 2 * half);
            self.write(product, Self::LANES * zero.len(), &columns);
            self.program.fence();
            self.reserved = reserved;
            product
        });

        let [low, high, mut middle] =
            places.map(|place| self.read(place, Self::LANES * zero.len()));
        for (vector, middle) in middle.iter_mut().enumerate() {
            let both = self.plus(low[vector], high[vector]);
            *middle = self.minus(*middle, both);
        }
        let column = |(vector, &column): (usize, &Value)| {
            [(&low, 0), (&middle, half), (&high, 2 * half)].into_iter().fold(
                column,
                |sum, (part, shift)| {
                    let moved = self.moved_up(part, shift, vector);
                    self.plus(sum, moved)
                },
            )
        };
        columns.iter().enumerate().map(column).collect()
    }

    /// Stores the lower half of a factor, its upper half, and their carried sum.
    fn halves_and_sum(&mut self, factor: &Factor, half: usize) -> [Place; 3] {
        let [mut low, mut high, mut sum] = [const { Vec::new() }; 3];
        for vector in 0..self.vectors(half) {
            low.push(self.keep(factor.vectors[vector], vector, |limb| limb < half));
            high.push(self.limbs_from(&factor.vectors, (half + vector * self.span()) as isize));
            sum.push(self.plus(low[vector], high[vector]));
        }
        self.carry(&mut sum, &(0..half - 1));
        [low, high, sum].map(|part| self.stored(&part))
    }
}
