//! Products of four elements, whose vectors each hold one limb of all four.
//!
//! A tile multiplies up to twelve limbs by as many, without a loop. It takes its columns a few at a
//! time and finishes them, so each is loaded and stored once. Longer elements are two tiles wide.

use super::assembler::{AHEAD, Accumulator, Assembler, Below, Ymm, at, emit};
use super::layout::{Layout, Terms, VECTOR};
use crate::balanced;

/// The tile that computes the term of multiplier i and limb j.
pub(super) fn pass(layout: Layout, i: usize, j: usize) -> usize {
    2 * (i / layout.tile()) + j / layout.tile()
}

impl Assembler<'_> {
    /// Multiplies the limbs at rsi by those at rdx. For a square, the former are a doubled copy.
    pub(super) fn tiles(&mut self, terms: Terms) {
        let (layout, half) = (self.layout, VECTOR * self.layout.tile());
        // A tile has its columns at rax, its multipliers at rdx, and its other limbs near rsi.
        emit!(self, "mov rax, rdi", "add rsi, {AHEAD}");
        if layout.tile() == layout.limbs {
            return self.tile(terms);
        }
        if terms == Terms::Rectangle {
            // The halves at rsi take turns, and the multipliers move on after every second tile.
            emit!(self, "mov r8, {half}", "xor r9d, r9d");
            self.repeat(4, |asm| {
                asm.tile(terms);
                emit!(asm, "add rsi, r8", "add rdx, r9", "add rax, r8", "add rax, r9");
                emit!(asm, "neg r8", "xor r9, {half}");
            });
        } else {
            self.repeat(2, |asm| {
                asm.tile(terms);
                emit!(asm, "add rsi, {half}", "add rdx, {half}", "add rax, 2*{half}");
            });
            // The lower multipliers times the upper half of the doubled copy.
            emit!(self, "sub rsi, {half}", "sub rdx, 2*{half}", "sub rax, 3*{half}");
            self.tile(Terms::Rectangle);
        }
    }

    fn tile(&mut self, terms: Terms) {
        let (len, mut below) = (self.layout.tile(), Below::Nothing);
        let column = |index: usize| at("rax", VECTOR * index);
        for block in balanced(2 * len - 1, Layout::PRODUCT_COLUMNS) {
            self.spill(&mut below, self.layout.spare(0));
            let accumulator = |index: usize| Accumulator::slot(index - block.start);
            let mut unopened = block.start;
            for i in 0..len {
                let first = if terms == Terms::Triangle { 2 * i } else { i };
                let columns = first.max(block.start)..block.end.min(i + len);
                if !columns.is_empty() {
                    self.load_multiplier("rdx", i);
                }
                for index in columns {
                    let is_diagonal = terms == Terms::Triangle && index == first;
                    let factor = if is_diagonal {
                        Ymm::MULTIPLIER.to_string()
                    } else {
                        format!("[rsi+{}-{AHEAD}]", VECTOR * (index - i))
                    };
                    if index == unopened {
                        self.first_term(accumulator(index), &column(index), &factor);
                        unopened += 1;
                    } else {
                        self.term(accumulator(index), &factor);
                    }
                }
            }
            for index in block.clone() {
                self.close(accumulator(index), &mut below);
                let (place, sum) = (column(index), accumulator(index).low);
                emit!(self, "vmovapd {place}, {sum}");
            }
        }
        // The top column has only high parts.
        let (place, sum) = (column(2 * len - 1), Ymm::MULTIPLIER);
        let initial = self.initial(&place);
        emit!(self, "vmovapd {sum}, {initial}");
        self.add_moved_up(sum, sum, below);
        emit!(self, "vmovapd {place}, {sum}");
    }
}
