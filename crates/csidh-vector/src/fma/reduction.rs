//! The kernels that carry unreduced columns, and that reduce them modulo p.
//!
//! A reduction carries the upper columns and folds each down by a row of the table, which holds its
//! weight modulo p. No row waits for another. The multiple of p that would remain is estimated
//! beforehand, and is subtracted as one more row. If the prime has the shape for it, Montgomery's
//! steps first divide the low columns away, and only a few rows are left to fold.

use std::ops::Range;

use super::assembler::{AHEAD, Accumulator, Assembler, Below, Ymm, at, emit};
use super::layout::VECTOR;

/// The registers for carries, which no accumulator of a fold uses.
const CUTS: [Ymm; 2] = [Ymm(12), Ymm(13)];

/// What the spare vectors of the work area hold during a reduction.
const QUOTIENT: usize = 0;
const HIGH_PARTS: usize = 1;

impl Assembler<'_> {
    /// Carries all the columns at rdi, to make room for more products.
    pub(super) fn carry_columns(&mut self) {
        self.carry_vectors(0..self.layout.column_vectors());
        self.reset_highs();
    }

    /// Carries these vectors of columns, with any high accumulators that are kept for them. Returns
    /// what is still to be moved up into the next vector.
    pub(super) fn carry_vectors(&mut self, vectors: Range<usize>) -> [Below; 2] {
        let [mut high_parts, mut carries] = [Below::Nothing; 2];
        for vector in vectors {
            let limbs = self.load_settled(vector, &mut high_parts);
            self.carry_and_store(limbs, vector, &mut carries);
        }
        [high_parts, carries]
    }

    /// Loads a vector of columns and adds the high parts that belong in it. Two slots take turns.
    pub(super) fn load_settled(&mut self, vector: usize, high_parts: &mut Below) -> Ymm {
        let (accumulator, offset) = (Accumulator::slot(2 + vector % 2), self.layout.column(vector));
        if self.layout.keeps_highs {
            self.load_columns(accumulator, "rdi", offset);
            self.close(accumulator, high_parts);
        } else {
            let (limbs, place) = (accumulator.low, at("rdi", offset));
            emit!(self, "vmovapd {limbs}, {place}");
        }
        accumulator.low
    }

    fn carry_and_store(&mut self, limbs: Ymm, vector: usize, below: &mut Below) {
        let place = at("rdi", self.layout.column(vector));
        self.carry(limbs, CUTS, below);
        emit!(self, "vmovapd {place}, {limbs}");
    }

    /// Reduces the columns at rdi to packed elements at rsi.
    pub(super) fn reduce(&mut self) {
        let layout = self.layout;
        self.divide_low_columns();
        self.carry_and_estimate();
        self.pad();
        let [high_parts, carries] = &mut [Below::Nothing; 2];
        for strip in layout.fold_strips() {
            self.spill(high_parts, layout.spare(HIGH_PARTS));
            let accumulators = self.fold(&strip);
            for (&accumulator, vector) in accumulators.iter().zip(strip.clone()) {
                self.close(accumulator, high_parts);
                self.carry(accumulator.low, CUTS, carries);
                self.drop_padding(accumulator.low, vector);
                self.store("rsi", vector, accumulator.low);
            }
        }
    }

    /// The vectors of columns that Montgomery's steps have divided away.
    pub(super) fn divided(&self) -> usize {
        self.layout.vectors(self.radix.montgomery.columns)
    }

    /// The place of a vector of the remaining columns.
    fn remaining(&self, vector: usize) -> String {
        at("rdi", self.layout.column(self.divided() + vector))
    }

    /// Carries the upper columns, and leaves the estimated quotient in the work area.
    fn carry_and_estimate(&mut self) {
        let (layout, fractions) = (self.layout, &self.radix.fractions);
        let (even, odd) = (Ymm(2), Ymm(3));
        let below = &mut Below::Nothing;
        [even, odd].into_iter().for_each(|register| self.set_zero(register));
        for vector in
            layout.limbs.saturating_sub(2) / layout.span()..layout.vectors(fractions.len())
        {
            let place = self.remaining(vector);
            emit!(self, "vmovapd ymm0, {place}");
            if vector >= layout.first_folded() {
                self.carry_and_store(Ymm(0), self.divided() + vector, below);
            }
            self.add_to_estimate([even, odd][vector % 2], Ymm(0), vector);
        }
        emit!(self, "vaddpd {even}, {even}, {odd}");
        self.round_estimate(even, odd);
        let quotient = at("rdi", layout.spare(QUOTIENT));
        emit!(self, "vmovapd {quotient}, {even}");
    }

    /// Adds to an estimate of the quotient what this vector of limbs contributes.
    pub(super) fn add_to_estimate(&mut self, estimate: Ymm, limbs: Ymm, vector: usize) {
        let (fractions, first) = (&self.radix.fractions, vector * self.layout.span());
        let fractions = self.constant(|limb| fractions.get(first + limb).map_or(0.0, |f| *f));
        emit!(self, "vfmadd231pd {estimate}, {limbs}, {fractions}");
    }

    /// Sums the lanes of each element, and rounds. Addition commutes, so all of them end with the
    /// same integer.
    pub(super) fn round_estimate(&mut self, sum: Ymm, spare: Ymm) {
        if self.layout.span() == 4 {
            emit!(self, "vperm2f128 {spare}, {sum}, {sum}, 1", "vaddpd {sum}, {sum}, {spare}");
        }
        if self.layout.span() > 1 {
            emit!(self, "vpermilpd {spare}, {sum}, 5", "vaddpd {sum}, {sum}, {spare}");
        }
        emit!(self, "vroundpd {sum}, {sum}, 8");
    }

    /// Adds all rows to one strip of the lower columns, and returns its accumulators.
    fn fold(&mut self, strip: &Range<usize>) -> Vec<Accumulator> {
        let (layout, rows) = (self.layout, &self.radix.rows);
        let entry = |row: &[i64], vector: usize| {
            self.spread(|limb| {
                row.get(vector * layout.span() + limb).map_or(0.0, |&digit| digit as f64)
            })
        };
        let part: Vec<_> =
            rows.iter().flat_map(|row| strip.clone().map(|v| entry(row, v))).collect();
        let table = at("rcx", self.table.place(&part) + AHEAD);
        let accumulators: Vec<_> = (0..strip.len()).map(Accumulator::slot).collect();
        for (&accumulator, vector) in accumulators.iter().zip(strip.clone()) {
            self.open(accumulator, &self.remaining(vector));
        }

        // The next row of the table is near rax, and the vector with its multiplier at r8.
        let (span, multipliers) = (layout.span(), self.remaining(layout.first_folded()));
        emit!(self, "lea rax, {table}", "lea r8, {multipliers}");
        let terms = |asm: &mut Self, row: usize| {
            for (slot, &accumulator) in accumulators.iter().enumerate() {
                asm.term(
                    accumulator,
                    &format!("[rax+{}-{AHEAD}]", VECTOR * (row * strip.len() + slot)),
                );
            }
        };
        let odd_rows = layout.limbs % span;
        let rows = |asm: &mut Self, count: usize| {
            for row in 0..count {
                asm.load_multiplier("r8", odd_rows + row);
                terms(asm, row);
            }
        };
        self.repeat(layout.limbs / span - self.divided(), |asm| {
            rows(asm, span);
            let step = VECTOR * span * strip.len();
            emit!(asm, "add rax, {step}", "add r8, {VECTOR}");
        });
        rows(self, odd_rows);
        let (x, quotient) = (Ymm::MULTIPLIER, at("rdi", layout.spare(QUOTIENT)));
        emit!(self, "vmovapd {x}, {quotient}");
        terms(self, odd_rows);
        accumulators
    }

    /// Zeroes the lanes above the top limb. The result is known to be small, so it is enough to
    /// have it modulo the weight of the first limb that is dropped.
    fn drop_padding(&mut self, limbs: Ymm, vector: usize) {
        let span = self.layout.span();
        let is_padding = |lane: &usize| vector * span + lane % span >= self.layout.limbs;
        let mask: usize = (0..4).filter(is_padding).map(|lane| 1 << lane).sum();
        if mask != 0 {
            let zero = self.zero();
            emit!(self, "vblendpd {limbs}, {limbs}, {zero}, {mask}");
        }
    }
}
