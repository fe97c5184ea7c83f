//! Runs the instructions of a kernel with a range of values in place of each lane.
//!
//! It fails where a factor could exceed 52 bits, a sum or a difference could wrap around, or a value
//! that is left out could be other than zero.

use std::array::from_fn;

use super::instruction::{Base, Instruction, LANES, Operand, Operation, Place};
use crate::{Inexact, require};

type Result<T> = std::result::Result<T, Inexact>;

/// The least and the greatest value of a lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range(pub(super) u64, pub(super) u64);

impl Range {
    pub(super) const ZERO: Self = Self(0, 0);
    /// What a register or a word of memory holds before a kernel writes it.
    pub(super) const ANY: Self = Self(0, u64::MAX);

    fn constant(self) -> u64 {
        assert_eq!(self.0, self.1, "shifts and indices come from the table");
        self.0
    }

    fn add(self, other: Self) -> Result<Self> {
        Ok(Self(
            self.0.saturating_add(other.0),
            self.1.checked_add(other.1).ok_or(Inexact::Column)?,
        ))
    }

    fn product(self, other: Self) -> Result<u128> {
        // The multiplier ignores all but 52 bits of a factor, which does no harm in a product with zero.
        require((self.1 | other.1) >> 52 == 0 || other.1 == 0, Inexact::Factor)?;
        Ok(u128::from(self.1) * u128::from(other.1))
    }
}

/// The memory that a kernel can reach.
#[derive(Clone)]
pub(super) struct Memory<'a> {
    pub(super) rdi: Vec<Range>,
    pub(super) rsi: Vec<Range>,
    pub(super) rdx: &'a [Range],
    pub(super) table: &'a [u64],
}

impl Memory<'_> {
    fn read(&self, Place(base, word): Place) -> Range {
        match base {
            Base::Rdi => self.rdi[word],
            Base::Rsi => self.rsi[word],
            Base::Rdx => self.rdx[word],
            // The one kernel that takes a list finds the ranges of all its elements here.
            Base::Listed(_) => self.rdx[word],
            Base::Table => Range(self.table[word], self.table[word]),
        }
    }

    /// Runs a kernel. An address outside its operands is a mistake in this crate, and panics.
    pub(super) fn run(&mut self, code: &[Instruction]) -> Result<()> {
        let mut registers = [[Range::ANY; LANES]; 32];
        for &instruction in code {
            match instruction {
                Instruction::Address { .. } => {}
                Instruction::Zero(to) => registers[to.0] = [Range::ZERO; LANES],
                Instruction::Load { to, from, words, piece } => {
                    if piece == 0 {
                        registers[to.0] = [Range::ZERO; LANES];
                    }
                    (0..words)
                        .for_each(|i| registers[to.0][piece * words + i] = self.read(from.plus(i)));
                }
                Instruction::Store { to: Place(base, word), from, words, piece } => {
                    let memory = match base {
                        Base::Rdi => &mut self.rdi,
                        Base::Rsi => &mut self.rsi,
                        _ => panic!("a kernel writes only its work area and its results"),
                    };
                    memory[word..][..words]
                        .copy_from_slice(&registers[from.0][piece * words..][..words]);
                }
                Instruction::Broadcast { to, from, words } => {
                    registers[to.0] = from_fn(|lane| self.read(from.plus(lane % words)));
                }
                Instruction::ShiftLeft { to, from, bits } => {
                    let lanes = registers[from.0];
                    require(
                        lanes.iter().all(|lane| lane.1.leading_zeros() >= bits),
                        Inexact::Column,
                    )?;
                    registers[to.0] = lanes.map(|lane| Range(lane.0 << bits, lane.1 << bits));
                }
                Instruction::Compute { operation, to, a, b } => {
                    let b = match b {
                        Operand::Register(b) => registers[b.0],
                        Operand::Memory(place) => from_fn(|lane| self.read(place.plus(lane))),
                    };
                    let (old, a) = (registers[to.0], registers[a.0]);
                    for (lane, result) in registers[to.0].iter_mut().enumerate() {
                        *result = compute(operation, old[lane], &a, &b, lane)?;
                    }
                }
                Instruction::Discard { from, lanes } => {
                    require(
                        registers[from.0][LANES - lanes..].iter().all(|lane| lane.1 == 0),
                        Inexact::Top,
                    )?;
                }
                Instruction::Skip { from, words } => {
                    require((0..words).all(|i| self.read(from.plus(i)).1 == 0), Inexact::Top)?;
                }
            }
        }
        Ok(())
    }
}

/// One lane of a result, whose register held `old` there.
fn compute(
    operation: Operation,
    old: Range,
    a: &[Range],
    b: &[Range],
    lane: usize,
) -> Result<Range> {
    let (x, y) = (a[lane], b[lane]);
    Ok(match operation {
        Operation::Add => x.add(y)?,
        Operation::Subtract => Range(x.0.checked_sub(y.1).ok_or(Inexact::Negative)?, x.1 - y.0),
        Operation::Mask => Range(0, x.1.min(y.1)),
        Operation::Xor => Range::ANY,
        Operation::ShiftRight => Range(0, x.1.unbounded_shr(y.constant() as u32)),
        Operation::AddLow => old.add(Range(0, x.product(y)?.min((1 << 52) - 1) as u64))?,
        Operation::AddHigh => old.add(Range(0, (x.product(y)? >> 52) as u64))?,
        Operation::Permute => b[x.constant() as usize],
        Operation::PermuteBoth => {
            [a, b][old.constant() as usize / LANES][old.constant() as usize % LANES]
        }
        Operation::MoveUp(lanes) if lane < lanes => b[LANES - lanes + lane],
        Operation::MoveUp(lanes) => a[lane - lanes],
    })
}
