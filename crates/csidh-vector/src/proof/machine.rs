//! Runs the instructions of a routine on [`Word`]s in place of bits.

use super::{Numbers, Word};
use crate::instruction::{Code, Instruction, LOCALS, Operand, Operation, Place, Pointer, Source};
use crate::routines::Routines;
use crate::{Flaw, Result, require};

/// The memory that a routine is given: its three arguments, and then the elements whose addresses are
/// listed in the second. The first `writable` of these arrays may be written.
pub(super) struct Memory {
    pub(super) arrays: Vec<Vec<Word>>,
    pub(super) writable: usize,
}

/// The processor, with the table of one prime.
pub(super) struct Machine<'a, O> {
    pub(super) numbers: Numbers,
    pub(super) routines: &'a Routines<O>,
    table: Vec<Word>,
    registers: Vec<Word>,
    /// For each local pointer, the array that it points into, and the word. `None` is the table.
    locals: [Option<(Option<usize>, usize)>; LOCALS],
}

impl<'a, O: Operation> Machine<'a, O> {
    pub(super) fn new(routines: &'a Routines<O>, seed: u64) -> Self {
        let mut numbers = Numbers::new(seed);
        let word = |&bits: &u64| match bits {
            0 => Word::Zero,
            u64::MAX => Word::Ones,
            _ => O::constant(&mut numbers, bits),
        };
        let table = routines.table.iter().map(word).collect();
        Self { numbers, routines, table, registers: Vec::new(), locals: [None; LOCALS] }
    }

    /// Runs a routine, which may assume nothing about the registers.
    pub(super) fn run(&mut self, code: &Code<O>, memory: &mut Memory) -> Result<()> {
        (self.registers, self.locals) =
            (vec![Word::Unwritten; O::REGISTERS * O::LANES], [None; LOCALS]);
        code.iter().try_for_each(|&instruction| self.execute(instruction, memory))
    }

    fn locate(&self, place: Place) -> Result<(Option<usize>, usize)> {
        let (array, first) = match place.pointer {
            Pointer::Argument(index @ 0..3) => (Some(index), 0),
            Pointer::Argument(_) => return Err(Flaw::Address),
            Pointer::Table => (None, 0),
            Pointer::Local(index) => self.locals[index].ok_or(Flaw::Address)?,
        };
        Ok((array, first + place.word))
    }

    /// No instruction moves any other number of words.
    fn require_width(words: usize) -> Result<()> {
        require(words.is_power_of_two() && words <= O::LANES, Flaw::Address)
    }

    fn fetch(&self, source: Source, memory: &Memory) -> Result<Vec<Word>> {
        if let Source::Vector(_, words) | Source::Broadcast(_, words) = source {
            Self::require_width(words)?;
        }
        let read = |place| {
            let (array, word) = self.locate(place)?;
            let array = array.map_or(&self.table, |index| &memory.arrays[index]);
            array.get(word).copied().ok_or(Flaw::Address)
        };
        (0..O::LANES).map(|lane| source.word(lane, O::LANES).map_or(Ok(Word::Zero), read)).collect()
    }

    fn operand(&self, operand: Operand, memory: &Memory) -> Result<Vec<Word>> {
        match operand {
            Operand::Register(from) => Ok(self.registers[from.0 * O::LANES..][..O::LANES].to_vec()),
            Operand::Memory(place) => self.fetch(Source::Vector(place, O::LANES), memory),
        }
    }

    fn execute(&mut self, instruction: Instruction<O>, memory: &mut Memory) -> Result<()> {
        match instruction {
            Instruction::Fetch { to, from } => {
                let words = self.fetch(from, memory)?;
                self.registers[to.0 * O::LANES..][..O::LANES].copy_from_slice(&words);
            }
            Instruction::Store { to, from, words } => {
                Self::require_width(words)?;
                let (array, first) = self.locate(to)?;
                let array = array.filter(|&index| index < memory.writable).ok_or(Flaw::Address)?;
                let place =
                    memory.arrays[array].get_mut(first..first + words).ok_or(Flaw::Address)?;
                place.copy_from_slice(&self.registers[from.0 * O::LANES..][..words]);
            }
            Instruction::Compute { operation, to, a, b } => {
                let (a, b) =
                    (self.operand(Operand::Register(a), memory)?, self.operand(b, memory)?);
                for lane in 0..O::LANES {
                    let word = &mut self.registers[to.0 * O::LANES + lane];
                    *word = operation.evaluate(&mut self.numbers, *word, [&a, &b], lane)?;
                }
            }
            Instruction::Point { local, at } => self.locals[local] = Some(self.locate(at)?),
            Instruction::ReadAddress(index) => {
                memory.arrays.get(3 + index).ok_or(Flaw::Address)?;
                self.locals[index] = Some((Some(3 + index), 0));
            }
            Instruction::Call(number) => {
                for &instruction in &self.routines.subroutines[number] {
                    self.execute(instruction, memory)?;
                }
            }
        }
        Ok(())
    }
}
