//! The operations of AVX-512 IFMA: their text, and what they do to a lane.
//!
//! Sums and differences are exact modulo 2^64, so a lane may stand for any integer. Only where it is
//! masked, shifted down or multiplied must it be within the bits that the instruction reads.

use crate::instruction::{Convention, Instruction, Operation, Source};
use crate::proof::{Numbers, Range, Word};
use crate::x86::{self, address, vector};
use crate::{Flaw, Result, Sign, require};

/// The bits that the multiplier takes of each factor, and gives of each half of a product.
pub(super) const FACTOR_BITS: usize = 52;

/// What a register becomes, from the vectors a and b.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Avx512 {
    Copy,
    Add,
    Subtract,
    And,
    Xor,
    /// a shifted left by so many bits.
    ShiftLeft(usize),
    /// a shifted right by b. A count of 64 gives zero.
    ShiftRight,
    /// The register plus the low 52 bits of ab.
    AddLow,
    /// The register plus the high 52 bits of ab.
    AddHigh,
    /// Each even lane of a changes places with the next.
    SwapPairs,
    /// The lanes of a and b that the register names. Those of b count from 8.
    Permute,
    /// The lanes of b from this one on, and then those of a.
    Align(usize),
}

impl Operation for Avx512 {
    const LANES: usize = 8;
    const REGISTERS: usize = 32;
    const CONVENTION: Convention = x86::CONVENTION;

    const COPY: Self = Self::Copy;
    const ADD: Self = Self::Add;
    const SUBTRACT: Self = Self::Subtract;
    const AND: Self = Self::And;
    const XOR: Self = Self::Xor;

    fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::AddLow | Self::AddHigh)
    }

    fn text(instruction: Instruction<Self>) -> String {
        match instruction {
            Instruction::Fetch { to, from: Source::Zero } => {
                format!("vpxord {0}, {0}, {0}", vector(to, 2))
            }
            Instruction::Fetch { to, from: Source::Broadcast(from, words) } => {
                let name =
                    ["vpbroadcastq", "vbroadcasti32x4", "vbroadcasti64x4"][words.ilog2() as usize];
                format!("{name} {}, {}", vector(to, 8), address(from))
            }
            Instruction::Compute { operation, to, a, b } => {
                let (to, a, b) = (vector(to, 8), vector(a, 8), x86::operand(b, 8));
                match operation {
                    Self::Copy => format!("vmovdqu64 {to}, {a}"),
                    Self::Add => format!("vpaddq {to}, {a}, {b}"),
                    Self::Subtract => format!("vpsubq {to}, {a}, {b}"),
                    Self::And => format!("vpandq {to}, {a}, {b}"),
                    Self::Xor => format!("vpxorq {to}, {a}, {b}"),
                    Self::ShiftLeft(bits) => format!("vpsllq {to}, {a}, {bits}"),
                    Self::ShiftRight => format!("vpsrlvq {to}, {a}, {b}"),
                    Self::AddLow => format!("vpmadd52luq {to}, {a}, {b}"),
                    Self::AddHigh => format!("vpmadd52huq {to}, {a}, {b}"),
                    Self::SwapPairs => format!("vpshufd {to}, {a}, 0x4e"),
                    Self::Permute => format!("vpermi2q {to}, {a}, {b}"),
                    Self::Align(first) => format!("valignq {to}, {a}, {b}, {first}"),
                }
            }
            other => x86::text(other, "vmovdqu64"),
        }
    }

    fn constant(numbers: &mut Numbers, bits: u64) -> Word {
        numbers.constant(bits.into(), 0)
    }

    fn evaluate(
        self,
        numbers: &mut Numbers,
        old: Word,
        [a, b]: [&[Word]; 2],
        lane: usize,
    ) -> Result<Word> {
        let (x, y) = (a[lane], b[lane]);
        match self {
            Self::Copy => Ok(x),
            Self::Add | Self::Subtract if y == Word::Zero => Ok(x),
            Self::Add => numbers.add(x, y, Sign::Plus),
            Self::Subtract => numbers.add(x, y, Sign::Minus),
            Self::And => match known(numbers, y) {
                Ok(mask @ 1..) if (mask + 1).is_power_of_two() => {
                    Ok(split(numbers, x, mask.count_ones(), 64)?[1])
                }
                _ => x.and(y),
            },
            // Flipping all bits of x gives −1 − x.
            Self::Xor if y == Word::Ones => {
                let minus_one = numbers.constant(-1, 0);
                numbers.add(minus_one, x, Sign::Minus)
            }
            Self::Xor => x.xor(y),
            Self::ShiftLeft(bits) => {
                let factor = numbers.constant(1 << bits, 0);
                numbers.multiply(x, factor)
            }
            Self::ShiftRight => match known(numbers, y)? {
                64.. => Ok(Word::Zero),
                bits => Ok(split(numbers, x, bits as u32, 64)?[0]),
            },
            // The multiplier ignores all but 52 bits of a factor, which does no harm in a product with zero.
            Self::AddLow | Self::AddHigh
                if [x, y].iter().any(|&factor| known(numbers, factor) == Ok(0)) =>
            {
                Ok(old)
            }
            Self::AddLow | Self::AddHigh => {
                require(
                    fits(numbers, x, FACTOR_BITS)? && fits(numbers, y, FACTOR_BITS)?,
                    Flaw::Factor,
                )?;
                let product = numbers.multiply(x, y)?;
                let halves = split(numbers, product, FACTOR_BITS as u32, 2 * FACTOR_BITS)?;
                numbers.add(old, halves[usize::from(self == Self::AddLow)], Sign::Plus)
            }
            Self::SwapPairs => Ok(a[lane ^ 1]),
            Self::Permute => {
                known(numbers, old).map(|index| [a, b][index as usize / 8 % 2][index as usize % 8])
            }
            Self::Align(first) => Ok([b, a][(first % 8 + lane) / 8][(first + lane) % 8]),
        }
    }
}

/// The value of a lane that does not depend on an operand.
fn known(numbers: &Numbers, word: Word) -> Result<u64> {
    let Range(least, greatest) = numbers.get(word)?.range;
    u64::try_from(least).ok().filter(|_| least == greatest).ok_or(Flaw::Meaningless)
}

fn fits(numbers: &Numbers, word: Word, bits: usize) -> Result<bool> {
    Ok(Range(0, (1 << bits) - 1).contains(numbers.get(word)?.range))
}

/// An integer of at most `size` bits, shifted right by `bits`, and the bits that were shifted out.
fn split(numbers: &mut Numbers, word: Word, bits: u32, size: usize) -> Result<[Word; 2]> {
    require(fits(numbers, word, size)?, Flaw::Overflow)?;
    let [high, low] = numbers.split(word, bits as i32, Range(0, (1 << bits) - 1))?;
    let down = numbers.constant(1, -(bits as i32));
    Ok([numbers.multiply(high, down)?, low])
}
