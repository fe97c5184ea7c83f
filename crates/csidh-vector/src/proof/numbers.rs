//! What the proof knows of the number in a lane: its range, and its value at one random point.
//!
//! Every number is a polynomial in some variables. These are the routine's operands, and one more for
//! each *split* of a number into a high and a low part, as in a carry or a rounding. The high part
//! gets a random value that has nothing to do with its range, and the low part is what is left. So a
//! split cancels out of a result only if the routine uses both parts, each with its right weight.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use crate::{Flaw, Result, Sign};

/// The bits of a lane or of a word in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Unwritten,
    Zero,
    /// All bits are set.
    Ones,
    /// The number with this index.
    Number(usize),
    /// The exclusive or of the bits of two numbers.
    Xor(usize, usize),
}

impl Word {
    /// The bits that both have, if one is a mask that keeps all or nothing.
    pub(crate) fn and(self, other: Self) -> Result<Self> {
        match (self, other) {
            (Self::Zero, _) | (_, Self::Zero) => Ok(Self::Zero),
            (Self::Ones, kept) | (kept, Self::Ones) => Ok(kept),
            _ => Err(Flaw::Meaningless),
        }
    }

    pub(crate) fn xor(self, other: Self) -> Result<Self> {
        match (self, other) {
            (Self::Zero, kept) | (kept, Self::Zero) => Ok(kept),
            (Self::Number(a), Self::Number(b)) => Ok(Self::Xor(a, b)),
            (Self::Xor(a, b), Self::Number(c)) | (Self::Number(c), Self::Xor(a, b))
                if c == a || c == b =>
            {
                Ok(Self::Number(a + b - c))
            }
            _ => Err(Flaw::Meaningless),
        }
    }
}

/// The least and the greatest value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range(pub(crate) i128, pub(crate) i128);

impl Range {
    pub(crate) const ZERO: Self = Self(0, 0);

    pub(crate) fn contains(self, other: Self) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }

    /// The smallest range that contains both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        let ends = self.0.checked_add(other.0).zip(self.1.checked_add(other.1));
        ends.map(|(least, greatest)| Self(least, greatest)).ok_or(Flaw::Overflow)
    }

    fn times(self, other: Self) -> Result<Self> {
        let corner = |a: i128, b| a.checked_mul(b).map(|c| Self(c, c)).ok_or(Flaw::Overflow);
        let side = |a| Ok(corner(a, other.0)?.hull(corner(a, other.1)?));
        Ok(side(self.0)?.hull(side(self.1)?))
    }
}

/// A multiple of 2^`unit`. Its range and its sample are counted in that unit.
#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub(crate) unit: i32,
    pub(crate) range: Range,
    /// Its value at the random point.
    pub(crate) sample: BigInt,
    /// The low part of the latest split that it depends on.
    last_low: Option<usize>,
    /// How it follows from earlier numbers, if that is linear.
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    Unknown,
    Sum(usize, usize, Sign),
    /// A number times a constant.
    Multiple(usize, usize),
}

impl Number {
    /// Its range and its sample in a unit that is no larger than its own.
    pub(crate) fn in_unit(&self, unit: i32) -> Result<(Range, BigInt)> {
        match self.unit - unit {
            0 => Ok((self.range, self.sample.clone())),
            _ if self.range == Range::ZERO => Ok((Range::ZERO, BigInt::ZERO)),
            bits @ 1..127 => {
                Ok((self.range.times(Range(1 << bits, 1 << bits))?, &self.sample << bits))
            }
            _ => Err(Flaw::Overflow),
        }
    }
}

/// All numbers of a run, each after those that it follows from.
#[derive(Debug)]
pub(crate) struct Numbers {
    all: Vec<Number>,
    /// This chooses the random point.
    seed: u64,
}

impl Numbers {
    /// Zero is a multiple of every unit, so it gets one that is larger than any other.
    const UNIT_OF_ZERO: i32 = 512;

    pub(crate) fn new(seed: u64) -> Self {
        let mut numbers = Self { all: Vec::new(), seed };
        numbers.constant(0, 0);
        numbers
    }

    fn index(word: Word) -> Result<usize> {
        match word {
            Word::Zero => Ok(0),
            Word::Number(index) => Ok(index),
            _ => Err(Flaw::Meaningless),
        }
    }

    pub(crate) fn get(&self, word: Word) -> Result<&Number> {
        Ok(&self.all[Self::index(word)?])
    }

    fn push(&mut self, mut number: Number) -> Word {
        if number.range.0 == number.range.1 {
            number.sample = number.range.0.into();
            number.unit = if number.range.0 == 0 { Self::UNIT_OF_ZERO } else { number.unit };
        }
        self.all.push(number);
        Word::Number(self.all.len() - 1)
    }

    /// 64 bits that look random, but are the same for the same arguments. Two splits of one value in one
    /// way so get the same high part, as they do in the processor.
    fn random(&self, of: &BigInt, kind: [i32; 2]) -> BigInt {
        // This is the mixing function of SplitMix64.
        let mix = |state: u64, digit: u64| {
            let x = state.wrapping_add(digit).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ x >> 31
        };
        let salt = [kind[0] as u64, kind[1] as u64, of.sign() as u64];
        salt.into_iter().chain(of.iter_u64_digits()).fold(mix(self.seed, 0), mix).into()
    }

    /// `mantissa` · 2^`unit`.
    pub(crate) fn constant(&mut self, mantissa: i128, unit: i32) -> Word {
        let (range, sample) = (Range(mantissa, mantissa), BigInt::ZERO);
        self.push(Number { unit, range, sample, last_low: None, origin: Origin::Unknown })
    }

    /// A new variable, for an integer in this range.
    pub(crate) fn variable(&mut self, range: Range) -> Word {
        let sample = self.random(&self.all.len().into(), [i32::MAX; 2]);
        self.push(Number { unit: 0, range, sample, last_low: None, origin: Origin::Unknown })
    }

    /// The exact sum or difference.
    pub(crate) fn add(&mut self, a: Word, b: Word, sign: Sign) -> Result<Word> {
        let (x, y) = (self.get(a)?, self.get(b)?);
        let (unit, last_low) = (x.unit.min(y.unit), x.last_low.max(y.last_low));
        let ((x_range, x), (y_range, y)) = (x.in_unit(unit)?, y.in_unit(unit)?);
        let (range, sample) = match sign {
            Sign::Plus => (x_range.plus(y_range)?, x + y),
            Sign::Minus => (x_range.plus(Range(-y_range.1, -y_range.0))?, x - y),
        };
        let origin = Origin::Sum(Self::index(a)?, Self::index(b)?, sign);
        Ok(self.push(Number { unit, range, sample, last_low, origin }))
    }

    /// The exact product.
    pub(crate) fn multiply(&mut self, a: Word, b: Word) -> Result<Word> {
        let ((i, x), (j, y)) = ((Self::index(a)?, self.get(a)?), (Self::index(b)?, self.get(b)?));
        let origin = match [x, y].map(|number| number.range.0 == number.range.1) {
            [_, true] => Origin::Multiple(i, j),
            [true, _] => Origin::Multiple(j, i),
            _ => Origin::Unknown,
        };
        let (unit, last_low) = (x.unit + y.unit, x.last_low.max(y.last_low));
        let (range, sample) = (x.range.times(y.range)?, &x.sample * &y.sample);
        Ok(self.push(Number { unit, range, sample, last_low, origin }))
    }

    /// Splits a number into a high part, whose unit is 2^`bits` times its own, and a low part in the
    /// range `low`. Returns the high part and the low part.
    pub(crate) fn split(&mut self, word: Word, bits: i32, low: Range) -> Result<[Word; 2]> {
        let whole = self.get(word)?.clone();
        let ends = whole.range.plus(Range(-low.1 - 1, -low.0))?;
        let (unit, range) = (whole.unit + bits, Range((ends.0 >> bits) + 1, ends.1 >> bits));
        if range.0 == range.1 {
            let high = self.constant(range.0, unit);
            return Ok([high, self.add(word, high, Sign::Minus)?]);
        }
        let (sample, last_low) =
            (self.random(&whole.sample, [whole.unit, bits]), Some(self.all.len()));
        let rest = &whole.sample - (&sample << bits);
        let low = self.push(Number {
            range: low,
            sample: rest,
            last_low,
            origin: Origin::Unknown,
            ..whole
        });
        let origin = Origin::Sum(Self::index(word)?, Self::index(low)?, Sign::Minus);
        Ok([self.push(Number { unit, range, sample, last_low, origin }), low])
    }

    /// The same number, but with a narrow range if it is the low part of the last split or its negative.
    /// Two polynomials that agree at the random point are the same. This is how the proof learns that
    /// `fma(a, b, high − next)` is small.
    pub(crate) fn recognised(&mut self, word: Word) -> Result<Word> {
        let number = self.get(word)?;
        let Some(index) = number.last_low else { return Ok(word) };
        let (low, unit) = (&self.all[index], number.unit.min(self.all[index].unit));
        match (number.in_unit(unit), low.in_unit(unit)) {
            (Ok((_, ours)), Ok((_, low))) if ours.magnitude() == low.magnitude() => self.add(
                Word::Zero,
                Word::Number(index),
                if ours == low { Sign::Plus } else { Sign::Minus },
            ),
            _ => Ok(word),
        }
    }

    /// The same integer, with the range that [`Self::bounds`] finds for it.
    pub(crate) fn narrowed(&mut self, word: Word) -> Result<Word> {
        let number = self.get(word)?.clone();
        let end =
            |end: BigInt| i128::try_from(shifted(end, -number.unit)).map_err(|_| Flaw::Overflow);
        let [least, greatest] = self.bounds([(word, 1.into())])?.map(end);
        let range = Range(number.range.0.max(least?), number.range.1.min(greatest?));
        let origin = Origin::Sum(Self::index(word)?, 0, Sign::Plus);
        Ok(self.push(Number { range, origin, ..number }))
    }

    /// Integers between which a weighted sum of numbers lies.
    ///
    /// Ranges alone cannot see that x − x is zero, or that x − qp is small if q is near x/p. So this first
    /// replaces each number by those that it follows from, latest first, and lets equal ones cancel.
    pub(crate) fn bounds(
        &self,
        terms: impl IntoIterator<Item = (Word, BigInt)>,
    ) -> Result<[BigInt; 2]> {
        /// The weights have this many bits after the point.
        const PRECISION: i32 = 256;

        let (mut weights, mut bounds) = (BTreeMap::new(), [BigInt::ZERO, BigInt::ZERO]);
        for (word, weight) in terms {
            *weights.entry(Self::index(word)?).or_insert(BigInt::ZERO) += weight << PRECISION;
        }
        while let Some((index, weight)) = weights.pop_last() {
            let Some(zeros) = weight.trailing_zeros() else { continue };
            let mut pass_on =
                |to, weight: BigInt| *weights.entry(to).or_insert(BigInt::ZERO) += weight;
            let number = &self.all[index];
            match number.origin {
                Origin::Sum(a, b, sign) => {
                    pass_on(b, if sign == Sign::Plus { weight.clone() } else { -&weight });
                    pass_on(a, weight);
                }
                Origin::Multiple(a, by) if zeros as i32 + self.all[by].unit >= 0 => {
                    pass_on(a, shifted(weight * self.all[by].range.0, self.all[by].unit));
                }
                _ => {
                    let Range(least, greatest) = number.range;
                    let mut ends = [least, greatest].map(|end| shifted(&weight * end, number.unit));
                    ends.sort();
                    let [least, greatest] = ends;
                    bounds = [&bounds[0] + least, &bounds[1] + greatest + 1];
                }
            }
        }
        let [least, greatest] = bounds;
        Ok([least >> PRECISION, (greatest >> PRECISION) + 1])
    }
}

/// x · 2^`bits`, rounded down.
fn shifted(x: BigInt, bits: i32) -> BigInt {
    if bits < 0 { x >> -bits } else { x << bits }
}
