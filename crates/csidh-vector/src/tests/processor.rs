//! Runs routines on bits, as the processor does. This shares no arithmetic with the proof.

use crate::fma::Avx;
use crate::ifma::Avx512;
use crate::instruction::{Code, Instruction, Operand, Operation, Place, Pointer, Source};
use crate::routines::Routines;

/// What is in a register or a work area before a routine writes it.
pub(super) const LITTER: u64 = 0x42d5_5555_5555_5540;

pub(super) trait OnBits: Operation {
    fn limb(integer: i128) -> u64;
    fn integer(limb: u64) -> i128;
    fn apply(self, old: u64, a: &[u64], b: &[u64], lane: usize) -> u64;
}

impl OnBits for Avx {
    fn limb(integer: i128) -> u64 {
        (integer as f64).to_bits()
    }

    fn integer(limb: u64) -> i128 {
        let double = f64::from_bits(limb);
        if double.fract() == 0.0 { double as i128 } else { i128::MAX }
    }

    fn apply(self, old: u64, a: &[u64], b: &[u64], lane: usize) -> u64 {
        let [old, x, y] = [old, a[lane], b[lane]].map(f64::from_bits);
        match self {
            Self::Copy => a[lane],
            Self::Add => (x + y).to_bits(),
            Self::Subtract => (x - y).to_bits(),
            Self::And => a[lane] & b[lane],
            Self::Xor => a[lane] ^ b[lane],
            Self::Multiply => (x * y).to_bits(),
            Self::AddProduct => x.mul_add(y, old).to_bits(),
            Self::Round => x.round_ties_even().to_bits(),
            Self::Halves(halves) => [a, b].concat()[2 * halves[lane / 2] + lane % 2],
            Self::Interleave(bits) => [a, b][lane % 2][lane & 2 | bits >> lane & 1],
        }
    }
}

impl OnBits for Avx512 {
    fn limb(integer: i128) -> u64 {
        integer as u64
    }

    fn integer(limb: u64) -> i128 {
        limb.into()
    }

    fn apply(self, old: u64, a: &[u64], b: &[u64], lane: usize) -> u64 {
        let (x, y, mask) = (a[lane], b[lane], (1 << 52) - 1);
        let product = u128::from(x & mask) * u128::from(y & mask);
        match self {
            Self::Copy => x,
            Self::Add => x.wrapping_add(y),
            Self::Subtract => x.wrapping_sub(y),
            Self::And => x & y,
            Self::Xor => x ^ y,
            Self::ShiftLeft(bits) => x << bits,
            Self::ShiftRight => x.unbounded_shr(y.min(64) as u32),
            Self::AddLow => old.wrapping_add(product as u64 & mask),
            Self::AddHigh => old.wrapping_add((product >> 52) as u64),
            Self::SwapPairs => a[lane ^ 1],
            Self::Permute => [a, b].concat()[old as usize % 16],
            Self::Align(first) => [b, a].concat()[first + lane],
        }
    }
}

/// Runs a routine on its arguments and listed elements. It fails at an address outside those.
pub(super) fn run<O: OnBits>(
    routines: &Routines<O>,
    code: &Code<O>,
    arrays: &mut [Vec<u64>],
) -> Option<()> {
    let (mut registers, mut locals) = (vec![vec![LITTER; O::LANES]; O::REGISTERS], [None; 8]);
    let inline = |&instruction| match instruction {
        Instruction::Call(number) => routines.subroutines[number].clone(),
        _ => vec![instruction],
    };
    for instruction in code.iter().flat_map(inline) {
        let locate = |Place { pointer, word, .. }| match pointer {
            Pointer::Argument(index) => Some((index, word)),
            Pointer::Table => Some((usize::MAX, word)),
            Pointer::Local(index) => locals[index].map(|(array, first)| (array, first + word)),
        };
        let read = |(array, word)| {
            arrays.get(array).map_or(&routines.table, |words: &Vec<_>| words).get(word).copied()
        };
        let fetch = |from: Source| -> Option<Vec<u64>> {
            (0..O::LANES)
                .map(|lane| from.word(lane, O::LANES).map_or(Some(0), |place| read(locate(place)?)))
                .collect()
        };
        match instruction {
            Instruction::Fetch { to, from } => registers[to.0] = fetch(from)?,
            Instruction::Store { to, from, words } => {
                let (array, first) = locate(to)?;
                arrays
                    .get_mut(array)?
                    .get_mut(first..first + words)?
                    .copy_from_slice(&registers[from.0][..words]);
            }
            Instruction::Compute { operation, to, a, b } => {
                let b = match b {
                    Operand::Register(b) => registers[b.0].clone(),
                    Operand::Memory(place) => fetch(Source::Vector(place, O::LANES))?,
                };
                let lane = |lane| operation.apply(registers[to.0][lane], &registers[a.0], &b, lane);
                registers[to.0] = (0..O::LANES).map(lane).collect();
            }
            Instruction::Point { local, at } => locals[local] = locate(at),
            Instruction::ReadAddress(index) => locals[index] = Some((3 + index, 0)),
            Instruction::Call(_) => unreachable!("a subroutine calls no other"),
        }
    }
    Some(())
}
