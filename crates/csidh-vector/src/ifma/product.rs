//! The kernels that start unreduced columns, or add a product or a square to them.
//!
//! Row j multiplies the first operand by limb j of the second. With s limbs of an element in a vector,
//! the row takes the first operand moved up by j mod s limbs, so that its terms line up with the
//! columns.

use std::cell::Cell;
use std::ops::Range;

use super::instruction::Operation::{Add, AddHigh, AddLow, MoveUp, PermuteBoth};
use super::instruction::{Base, Instruction, LANES, Place, Zmm};
use super::radix::WIDTH;
use super::writer::{Accumulator, SCRATCH, TEMPORARY, Writer, ZERO};

/// The first operand, moved up.
const MOVED: Zmm = SCRATCH[0];
const MULTIPLIER: Zmm = SCRATCH[1];

const OPERANDS: [Place; 2] = [Place(Base::Rsi, 0), Place(Base::Rdx, 0)];

/// The rows of one product.
pub(super) struct Rows {
    pub(super) count: usize,
    /// The vectors that hold their multipliers.
    pub(super) multipliers: Place,
    /// The limbs that they multiply. The operand has no others but zeros.
    pub(super) limbs: Range<usize>,
    /// The vector of the column in which the first row starts.
    pub(super) first_vector: usize,
    /// Whether row j takes only the limbs above j.
    pub(super) is_triangle: bool,
}

impl Writer<'_> {
    /// The kernel that zeroes the columns.
    pub(super) fn clear(&mut self) {
        (0..self.column_vectors()).for_each(|vector| self.store(self.column(vector), ZERO));
    }

    /// The kernel that sets the columns so that they reduce to the elements at rsi.
    pub(super) fn widen(&mut self) {
        let first = self.vectors(self.radix.montgomery.columns);
        for vector in 0..self.column_vectors() {
            if (first..first + self.vectors(self.radix.limbs)).contains(&vector) {
                self.load_limbs(MOVED, OPERANDS[0], vector - first);
                self.store(self.column(vector), MOVED);
            } else {
                self.store(self.column(vector), ZERO);
            }
        }
    }

    /// The kernel that sets the columns to the products of the elements at rsi and at rdx, or adds
    /// those products to them.
    pub(super) fn product(&mut self, is_added: bool) {
        let [a, b] = OPERANDS;
        let rows = self.rows_of_element(b, false);
        self.columns(
            0..self.column_vectors(),
            |writer, vector, to| match is_added {
                true => writer.load(to, writer.column(vector)),
                false => writer.push(Instruction::Zero(to)),
            },
            |writer, block| {
                writer.rows(&rows, block, |writer, vector, shift| writer.move_up(a, vector, shift))
            },
            |writer, vector, columns| writer.store(writer.column(vector), columns),
        );
    }

    /// The kernel that sets the columns to the squares of the elements at rsi: twice the terms
    /// above the diagonal, and those on it. The columns are exactly those of a product.
    pub(super) fn square(&mut self) {
        let a = OPERANDS[0];
        let (rows, first_of_block) = (self.rows_of_element(a, true), Cell::new(0));
        self.columns(
            0..self.column_vectors(),
            |writer, _, to| writer.push(Instruction::Zero(to)),
            |writer, block| {
                first_of_block.set(block.start);
                writer.rows(&rows, block, |writer, vector, shift| writer.move_up(a, vector, shift))
            },
            |writer, vector, columns| {
                writer.compute(Add, columns, columns, columns);
                if vector % 2 == 0 || vector == first_of_block.get() {
                    writer.square_limbs(a, vector / 2);
                }
                writer.add_diagonal(columns, vector);
                writer.store(writer.column(vector), columns);
            },
        );
    }

    /// Leaves in the scratch registers both halves of the squares of one vector of limbs. They serve
    /// two vectors of columns.
    fn square_limbs(&mut self, a: Place, vector: usize) {
        let [limbs, low, high] = SCRATCH;
        self.load_limbs(limbs, a, vector);
        for (half, operation) in [(low, AddLow), (high, AddHigh)] {
            self.push(Instruction::Zero(half));
            self.compute(operation, half, limbs, limbs);
        }
        self.push(Instruction::ShiftLeft { to: high, from: high, bits: 52 - WIDTH as u32 });
    }

    /// Adds those squares. That of limb i has its low half in column 2i, and its high half in the next.
    fn add_diagonal(&mut self, columns: Zmm, vector: usize) {
        let [_, low, high] = SCRATCH;
        let (ways, first) = (self.ways, vector % 2 * self.span());
        let source = |lane: usize| {
            let column = first + lane / ways;
            (column % 2 * LANES + column / 2 * ways + lane % ways) as u64
        };
        let indices = self.lanes(source);
        self.load(TEMPORARY, indices);
        self.compute(PermuteBoth, TEMPORARY, low, high);
        self.compute(Add, columns, columns, TEMPORARY);
    }

    /// Adds the terms of the rows that fall in a block. `operand` loads one vector of the first
    /// operand, moved up by some limbs.
    pub(super) fn rows(
        &mut self,
        rows: &Rows,
        block: &Range<usize>,
        mut operand: impl FnMut(&mut Self, usize, usize) -> Zmm,
    ) {
        let span = self.span();
        for shift in 0..span {
            for vector in (rows.limbs.start + shift) / span..self.vectors(rows.limbs.end + shift) {
                // Limb i of the operand is at position i + `shift` of its copy.
                let positions = vector * span..((vector + 1) * span).min(rows.limbs.end + shift);
                let column = |row: usize| rows.first_vector + row / span + vector;
                let has_terms = |&row: &usize| {
                    block.contains(&column(row))
                        && !(rows.is_triangle && positions.end <= row + shift + 1)
                };
                let mut moved = None;
                for row in (shift..rows.count).step_by(span).filter(has_terms) {
                    let mut factor = *moved.get_or_insert_with(|| operand(self, vector, shift));
                    if rows.is_triangle && positions.start <= row + shift {
                        self.keep(TEMPORARY, factor, vector, |position| position > row + shift);
                        factor = TEMPORARY;
                    }
                    self.broadcast(MULTIPLIER, rows.multipliers, row);
                    self.term(Accumulator::slot(column(row) - block.start), factor, MULTIPLIER);
                }
            }
        }
    }

    fn rows_of_element(&self, multipliers: Place, is_triangle: bool) -> Rows {
        let limbs = self.radix.limbs;
        Rows { count: limbs, multipliers, limbs: 0..limbs, first_vector: 0, is_triangle }
    }

    /// One vector of a packed operand that is moved up by `shift` limbs.
    fn move_up(&mut self, operand: Place, vector: usize, shift: usize) -> Zmm {
        let mut read = |to: Zmm, vector: Option<usize>| {
            let vector = vector.filter(|&vector| vector < self.vectors(self.radix.limbs));
            vector.inspect(|&vector| self.load_limbs(to, operand, vector)).map_or(ZERO, |_| to)
        };
        let here = read(MOVED, Some(vector));
        if shift > 0 {
            let below = read(SCRATCH[2], vector.checked_sub(1));
            self.compute(MoveUp(shift * self.ways), MOVED, here, below);
        }
        MOVED
    }
}
