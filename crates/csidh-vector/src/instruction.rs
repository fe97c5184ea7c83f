//! The instructions that routines are made of, on any vector unit.
//!
//! None of them is a conditional branch, and none moves data from a vector to a general register. So
//! no branch and no address in a routine can depend on an operand.

use std::fmt::Debug;
use std::hash::Hash;

use crate::Result;
use crate::proof::{Numbers, Word};

/// The general registers that a routine may point at its data, beside those of its arguments.
pub(crate) const LOCALS: usize = 5;

/// The operations of one vector unit, with their text and their meaning.
pub(crate) trait Operation: Copy + Debug + Eq + Hash {
    /// The 64-bit lanes of a vector.
    const LANES: usize;
    const REGISTERS: usize;
    const CONVENTION: Convention;

    const COPY: Self;
    const ADD: Self;
    const SUBTRACT: Self;
    const AND: Self;
    const XOR: Self;

    /// Whether the operands a and b may change places.
    fn commutes(self) -> bool;
    /// The instruction in the assembler's syntax.
    fn text(instruction: Instruction<Self>) -> String;
    /// What these bits in the table stand for.
    fn constant(numbers: &mut Numbers, bits: u64) -> Word;
    /// One lane of the result. `old` is what that lane of its register held before.
    fn evaluate(
        self,
        numbers: &mut Numbers,
        old: Word,
        ab: [&[Word]; 2],
        lane: usize,
    ) -> Result<Word>;
}

/// How Rust calls a routine.
pub(crate) struct Convention {
    /// The registers of the three arguments, and then that of the table.
    pub(crate) registers: [&'static str; 4],
    /// A routine may change the registers that a function of this ABI may change.
    pub(crate) abi: &'static str,
    pub(crate) end_of_routine: &'static str,
    pub(crate) end_of_subroutine: &'static str,
}

/// A vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Register(pub(crate) usize);

/// A general register that points to data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pointer {
    Argument(usize),
    Table,
    Local(usize),
}

/// An address: so many 64-bit words after a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) pointer: Pointer,
    pub(crate) word: usize,
    /// The first word of the array that it lies in. Only the search for subroutines reads this.
    pub(crate) array: usize,
}

impl Place {
    pub(crate) const fn array(pointer: Pointer, word: usize) -> Self {
        Self { pointer, word, array: word }
    }

    pub(crate) fn plus(self, words: usize) -> Self {
        Self { word: self.word + words, ..self }
    }
}

/// Where a vector can be fetched from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Zero,
    /// So many words in the first lanes, and zero in the others.
    Vector(Place, usize),
    /// So many words, repeated across the lanes.
    Broadcast(Place, usize),
    /// The lower half of the lanes from one place, and the upper half from another.
    Halves(Place, Place),
}

impl Source {
    /// The word that a lane gets, or `None` for zero.
    pub(crate) fn word(self, lane: usize, lanes: usize) -> Option<Place> {
        match self {
            Self::Zero => None,
            Self::Vector(from, words) => (lane < words).then(|| from.plus(lane)),
            Self::Broadcast(from, words) => Some(from.plus(lane % words)),
            Self::Halves(low, high) => Some([low, high][2 * lane / lanes].plus(lane % (lanes / 2))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Register(Register),
    Memory(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Instruction<O> {
    Fetch {
        to: Register,
        from: Source,
    },
    /// Stores the first lanes of a register.
    Store {
        to: Place,
        from: Register,
        words: usize,
    },
    /// An operation on one vector has the same register in `a` and `b`.
    Compute {
        operation: O,
        to: Register,
        a: Register,
        b: Operand,
    },
    /// Points a local pointer at a place.
    Point {
        local: usize,
        at: Place,
    },
    /// Reads this entry of a list of addresses into the local pointer of the same number. The list is
    /// the second argument.
    ReadAddress(usize),
    /// Runs the subroutine of this number. It shares all registers with its caller.
    Call(usize),
}

pub(crate) type Code<O> = Vec<Instruction<O>>;
