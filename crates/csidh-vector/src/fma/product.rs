//! The kernels that start unreduced columns, or add a product or a square to them.
//!
//! This file lays the first operand out in the work area. `strips` multiplies them when a vector holds
//! several limbs of an element, and `tiles` when it holds one limb of four.

use super::assembler::{Assembler, Ymm, at, emit};
use super::layout::{Layout, Terms};
use super::strips::Grid;
use super::tiles;

/// A function that gives the pass in which a kernel computes the term of multiplier i and limb j.
/// The terms of one pass and one column share an accumulator.
pub(super) fn passes(layout: Layout) -> impl Fn(usize, usize) -> usize {
    let strip = Grid::of_elements(layout, Terms::Rectangle).passes();
    move |i, j| if layout.ways == 4 { tiles::pass(layout, i, j) } else { strip(i, j) }
}

impl Assembler<'_> {
    /// As [`Self::product`], but sets the columns. If one pass writes them all, they need no clearing.
    pub(super) fn first_product(&mut self, terms: Terms) {
        let last = self.layout.limbs - 1;
        let pass = passes(self.layout);
        self.from_zero = !self.layout.keeps_highs && (0..=last).all(|i| pass(i, last) == 0);
        if !self.from_zero {
            self.clear();
        }
        self.product(terms);
    }

    /// Adds to the columns at rdi the products of the elements at rsi and at rdx, or the squares of
    /// those at rsi.
    pub(super) fn product(&mut self, terms: Terms) {
        let layout = self.layout;
        if terms == Terms::Triangle {
            emit!(self, "mov rdx, rsi");
        }
        if layout.ways < 4 {
            self.copy_first_operand(terms);
            return self.strips(&Grid::of_elements(layout, terms));
        }
        // Tiles move no limbs between lanes, so only a square needs a copy.
        if terms == Terms::Triangle {
            self.copy_first_operand(terms);
            let copy = at("rdi", layout.copy(0, 0));
            emit!(self, "lea rsi, {copy}");
        }
        self.tiles(terms);
    }

    /// Writes the shifted copies of the first operand, doubled for a square.
    fn copy_first_operand(&mut self, terms: Terms) {
        let (layout, limbs, previous) = (self.layout, Ymm(0), Ymm(3));
        self.set_zero(previous);
        for vector in 0..layout.copy_vectors(0) {
            self.load(limbs, "rsi", vector);
            if terms == Terms::Triangle {
                emit!(self, "vaddpd {limbs}, {limbs}, {limbs}");
            }
            self.store_copies(terms, vector, previous, limbs);
        }
        if layout.copy_vectors(layout.span() - 1) > layout.copy_vectors(0) {
            self.set_zero(limbs);
            self.store_copies(terms, layout.copy_vectors(0), previous, limbs);
        }
    }

    /// The kernel that zeroes the columns at rdi.
    pub(super) fn clear(&mut self) {
        self.zero_vectors("rdi", 0..self.layout.column_vectors());
        self.reset_highs();
    }

    /// The kernel that sets the columns at rdi so that they reduce to the elements at rsi.
    pub(super) fn widen(&mut self) {
        let (first, count) = (self.divided(), self.layout.vectors(self.layout.limbs));
        for vector in 0..count {
            self.load(Ymm(0), "rsi", vector);
            self.store("rdi", first + vector, Ymm(0));
        }
        self.zero_vectors("rdi", 0..first);
        self.zero_vectors("rdi", first + count..self.layout.column_vectors());
        self.reset_highs();
    }

    /// Empties the high accumulators of the work area, if it has any.
    pub(super) fn reset_highs(&mut self) {
        if self.layout.keeps_highs {
            let bias = self.bias();
            emit!(self, "vmovapd ymm0, {bias}");
            for vector in 0..self.layout.column_vectors() {
                let place = at("rdi", self.layout.high(vector));
                emit!(self, "vmovapd {place}, ymm0");
            }
        }
    }

    /// Stores one vector of each copy, from that vector of the operand and the one before.
    fn store_copies(&mut self, terms: Terms, vector: usize, previous: Ymm, limbs: Ymm) {
        let (by_one, by_two, by_three) = (Ymm(4), Ymm(5), Ymm(6));
        match self.layout.span() {
            1 => {}
            2 => emit!(
                self,
                "vshufpd {by_one}, {previous}, {limbs}, 5",
                "vmovapd {previous}, {limbs}"
            ),
            _ => emit!(
                self,
                "vperm2f128 {by_two}, {previous}, {limbs}, 0x21",
                "vshufpd {by_one}, {by_two}, {limbs}, 5",
                "vshufpd {by_three}, {previous}, {by_two}, 5",
                "vmovapd {previous}, {limbs}",
            ),
        }
        for (shift, copy) in (0..self.layout.span()).zip([limbs, by_one, by_two, by_three]) {
            if vector < self.layout.copy_vectors(shift) {
                let place = at("rdi", self.layout.copy(shift, vector));
                emit!(self, "vmovapd {place}, {copy}");
            }
            if terms == Terms::Triangle && self.layout.ways < 4 {
                self.store_diagonal(shift, vector, copy);
            }
        }
    }

    /// If a row of a square meets its own limb in this vector of a copy, stores the vector with that
    /// limb halved again and those below it dropped.
    fn store_diagonal(&mut self, shift: usize, vector: usize, copy: Ymm) {
        let (layout, own) = (self.layout, 2 * shift % self.layout.span());
        let row = (vector * layout.span() + own).checked_sub(shift);
        if let Some(row) = row.filter(|&row| row < layout.limbs) {
            let weights = self.constant(|limb| (limb as f64 - own as f64 + 0.5).clamp(0.0, 1.0));
            let (weighted, place) = (Ymm::TEMPORARY, at("rdi", layout.diagonal(row)));
            emit!(self, "vmulpd {weighted}, {copy}, {weights}", "vmovapd {place}, {weighted}");
        }
    }
}
