//! The operations of AVX with fused multiply-add: their text, and what they do to a lane.
//!
//! A double holds every multiple of a unit up to 2^53 units, so most results here are exact. The others
//! are split into what the processor keeps and the error of its rounding.

use crate::instruction::{Convention, Instruction, Operation, Source};
use crate::proof::{Numbers, Range, Word};
use crate::x86::{self, address, vector};
use crate::{Flaw, Result, Sign, require};

/// The bits of a double's significand.
pub(super) const PRECISION: i32 = 53;

/// What a register becomes, from the vectors a and b.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Avx {
    Copy,
    Add,
    Subtract,
    And,
    Xor,
    Multiply,
    /// The register plus ab, rounded once.
    AddProduct,
    /// a, rounded to the nearest integer.
    Round,
    /// Two of the four halves of a and b.
    Halves([usize; 2]),
    /// In each half, one lane of a and one of b. A set bit chooses the upper one.
    Interleave(usize),
}

impl Operation for Avx {
    const LANES: usize = 4;
    const REGISTERS: usize = 16;
    const CONVENTION: Convention = x86::CONVENTION;

    const COPY: Self = Self::Copy;
    const ADD: Self = Self::Add;
    const SUBTRACT: Self = Self::Subtract;
    const AND: Self = Self::And;
    const XOR: Self = Self::Xor;

    fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply | Self::AddProduct)
    }

    fn text(instruction: Instruction<Self>) -> String {
        match instruction {
            Instruction::Fetch { to, from: Source::Zero } => {
                format!("vxorpd {0}, {0}, {0}", vector(to, 2))
            }
            Instruction::Fetch { to, from: Source::Broadcast(from, words) } => {
                let name = ["vbroadcastsd", "vbroadcastf128"][words - 1];
                format!("{name} {}, {}", vector(to, 4), address(from))
            }
            Instruction::Fetch { to, from: Source::Halves(low, high) } => {
                let (half, whole) = (vector(to, 2), vector(to, 4));
                format!(
                    "vmovupd {half}, {}\nvinsertf128 {whole}, {whole}, {}, 1",
                    address(low),
                    address(high)
                )
            }
            Instruction::Compute { operation, to, a, b } => {
                let (to, a, b) = (vector(to, 4), vector(a, 4), x86::operand(b, 4));
                match operation {
                    Self::Copy => format!("vmovapd {to}, {a}"),
                    Self::Add => format!("vaddpd {to}, {a}, {b}"),
                    Self::Subtract => format!("vsubpd {to}, {a}, {b}"),
                    Self::And => format!("vandpd {to}, {a}, {b}"),
                    Self::Xor => format!("vxorpd {to}, {a}, {b}"),
                    Self::Multiply => format!("vmulpd {to}, {a}, {b}"),
                    Self::AddProduct => format!("vfmadd231pd {to}, {a}, {b}"),
                    Self::Round => format!("vroundpd {to}, {a}, 8"),
                    Self::Halves([low, high]) => {
                        format!("vperm2f128 {to}, {a}, {b}, {}", high << 4 | low)
                    }
                    Self::Interleave(bits) => format!("vshufpd {to}, {a}, {b}, {bits}"),
                }
            }
            other => x86::text(other, "vmovupd"),
        }
    }

    fn constant(numbers: &mut Numbers, bits: u64) -> Word {
        if !f64::from_bits(bits).is_normal() {
            return Word::Unwritten;
        }
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(f64::from_bits(bits));
        let zeros = mantissa.trailing_zeros();
        numbers.constant(
            i128::from(sign) * i128::from(mantissa >> zeros),
            i32::from(exponent) + zeros as i32,
        )
    }

    fn evaluate(
        self,
        numbers: &mut Numbers,
        old: Word,
        [a, b]: [&[Word]; 2],
        lane: usize,
    ) -> Result<Word> {
        let (x, y) = (a[lane], b[lane]);
        let exact = match self {
            Self::Copy => return Ok(x),
            Self::And => return x.and(y),
            Self::Xor => return x.xor(y),
            Self::Halves(halves) => {
                return Ok([a, b][halves[lane / 2] / 2][halves[lane / 2] % 2 * 2 + lane % 2]);
            }
            Self::Interleave(bits) => {
                return Ok([a, b][lane % 2][lane / 2 * 2 + (bits >> lane & 1)]);
            }
            Self::Round => match numbers.get(x)?.unit {
                0.. => x,
                unit => to_nearest(numbers, x, -unit)?,
            },
            Self::Add => numbers.add(x, y, Sign::Plus)?,
            Self::Subtract => numbers.add(x, y, Sign::Minus)?,
            Self::Multiply => numbers.multiply(x, y)?,
            Self::AddProduct => {
                let product = numbers.multiply(x, y)?;
                numbers.add(old, product, Sign::Plus)?
            }
        };
        rounded(numbers, exact)
    }
}

/// The bits of the largest magnitude in a range, if that is beyond those of a double.
fn excess(Range(least, greatest): Range) -> Option<i32> {
    let most = least.unsigned_abs().max(greatest.unsigned_abs());
    (most > 1 << PRECISION).then(|| most.ilog2() as i32 + 1 - PRECISION)
}

/// The double that the processor makes of an exact result.
fn rounded(numbers: &mut Numbers, exact: Word) -> Result<Word> {
    let exact = numbers.recognised(exact)?;
    let (unit, range) = numbers.get(exact).map(|number| (number.unit, number.range))?;
    // Such numbers are zero or far from the subnormal ones, and far from infinity.
    require(unit.abs() < 800, Flaw::Overflow)?;
    let Some(bits) = excess(range) else { return Ok(exact) };
    if range.0 > 0 && range.0.ilog2() == range.1.ilog2() {
        // All values have the same exponent, so the last place is known. This is how a term is split.
        to_nearest(numbers, exact, bits)
    } else if unit < 0 {
        // Only the size of the error is known. This is how a quotient is estimated.
        let half = 1 << (bits - 1);
        Ok(numbers.split(exact, 0, Range(-half, half))?[0])
    } else {
        // The top column of a reduction is a sum of large terms that nearly cancel.
        let narrowed = numbers.narrowed(exact)?;
        require(excess(numbers.get(narrowed)?.range).is_none(), Flaw::Rounding).map(|()| narrowed)
    }
}

/// The nearest multiple of 2^`bits` units.
fn to_nearest(numbers: &mut Numbers, word: Word, bits: i32) -> Result<Word> {
    require(bits < 120, Flaw::Overflow)?;
    Ok(numbers.split(word, bits, Range(-1 << (bits - 1), 1 << (bits - 1)))?[0])
}
