//! The proof that a prime's kernels are exact on every input.
//!
//! It runs the kernels' own instructions on the prime's real table, with a range of values in place
//! of each lane. It shows that no factor exceeds 52 bits, that no sum or difference wraps around, that
//! no high half or column is left out, and that each result is within the bounds of an operand again.
//! `docs/vector-backends.md` has the argument.

use std::array::from_fn;
use std::iter::repeat_n;

use super::instruction::{Base, Instruction, LANES, Operand, Operation, Place};
use super::radix::{LIMB_BOUND, Radix};
use crate::source::{Kernels, Lanes, Packing};
use crate::{Inexact, MAX_TERMS, require};

type Result<T> = std::result::Result<T, Inexact>;

/// The least and the greatest value of a lane.
#[derive(Clone, Copy, Debug)]
struct Range(u64, u64);

impl Range {
    const ZERO: Self = Self(0, 0);
    /// What a register or a word of memory holds before a kernel writes it.
    const ANY: Self = Self(0, u64::MAX);

    fn constant(self) -> u64 {
        assert_eq!(self.0, self.1, "masks, shifts and indices come from the table");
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
struct Memory<'a> {
    rdi: Vec<Range>,
    rsi: Vec<Range>,
    rdx: &'a [Range],
    table: &'a [u64],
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
    fn run(&mut self, code: &[Instruction]) -> Result<()> {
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
        Operation::Mask => Range(0, x.1.min(y.constant())),
        Operation::Xor => unreachable!("only the exchange has it, and that computes nothing"),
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

/// Proves all kernels of a prime, and sets how many products each kind of sum takes between carries.
pub(super) fn prove(
    radix: &Radix,
    kernels: &mut Kernels<Vec<Instruction>>,
    table: &[u64],
    work_words: usize,
) -> Result<()> {
    let mut carried = vec![Range(0, LIMB_BOUND); radix.limbs - 1];
    carried.push(Range(0, radix.top_bound));
    carried.resize(radix.slots(), Range::ZERO);
    // A loose difference is the largest operand, since the offset exceeds every carried limb.
    let offset = radix.offset.iter().chain(std::iter::repeat(&0));
    let loose: Vec<_> = carried.iter().zip(offset).map(|(limb, k)| Range(0, limb.1 + k)).collect();
    let proof = Proof { carried: &carried, loose: &loose, table, work_words };

    let [add, sub, loose_add, loose_sub, loose_both] = &kernels.additions;
    // An addition of zero is also what carries a loose element.
    proof.elements(add, [&loose, &carried], &carried)?;
    proof.elements(sub, [&carried, &carried], &carried)?;
    for (code, results) in [(loose_add, 1), (loose_sub, 1), (loose_both, 2)] {
        proof.elements(code, [&carried, &carried], &loose.repeat(results))?;
    }
    let mut packings = kernels.packings.iter().zip([2, 4]);
    packings.try_for_each(|(packing, ways)| proof.packing(packing, ways))?;
    kernels
        .lanes
        .iter_mut()
        .zip([1, 2, 4])
        .try_for_each(|(lanes, ways)| proof.products(lanes, ways))
}

/// The ranges of this many packed elements, each of which has the ranges `limbs`.
fn packed(limbs: &[Range], ways: usize) -> Vec<Range> {
    limbs.iter().flat_map(|&limb| repeat_n(limb, ways)).collect()
}

struct Proof<'a> {
    carried: &'a [Range],
    loose: &'a [Range],
    table: &'a [u64],
    work_words: usize,
}

impl Proof<'_> {
    /// Runs a kernel on the operands at rdi and at rdx. It must write every word of its results,
    /// within `bounds`.
    fn elements(
        &self,
        code: &[Instruction],
        [rdi, rdx]: [&[Range]; 2],
        bounds: &[Range],
    ) -> Result<()> {
        let rsi = vec![Range::ANY; bounds.len()];
        let mut memory = Memory { rdi: rdi.to_vec(), rsi, rdx, table: self.table };
        memory.run(code)?;
        require(
            memory.rsi.iter().zip(bounds).all(|(word, bound)| word.1 <= bound.1),
            Inexact::Result,
        )
    }

    fn packing(&self, kernels: &Packing<Vec<Instruction>>, ways: usize) -> Result<()> {
        let (carried, loose) = (&packed(self.carried, ways), &packed(self.loose, ways));
        self.elements(&kernels.pack, [&[], self.carried], carried)?;
        self.elements(&kernels.unpack, [carried, &[]], &self.carried.repeat(ways))?;
        self.elements(&kernels.swap, [carried, &[]], carried)?;
        self.elements(&kernels.loose_pairs, [carried, &[]], loose)
    }

    /// A product and a square must be exact, and so must a sum of up to [`MAX_TERMS`] products.
    fn products(&self, lanes: &mut Lanes<Vec<Instruction>>, ways: usize) -> Result<()> {
        let (carried, loose) = (packed(self.carried, ways), packed(self.loose, ways));
        let reduce =
            |memory: &Memory<'_>| self.elements(&lanes.reduce, [&memory.rdi, &[]], &carried);
        let rdi = vec![Range::ANY; self.work_words];
        let fresh = Memory { rdi, rsi: loose.clone(), rdx: &loose, table: self.table };
        let mut largest = 1;
        for code in [&lanes.multiply, &lanes.square, &lanes.clear] {
            let mut memory = fresh.clone();
            memory.run(code)?;
            let written = memory.rdi.iter().map(|word| word.1).filter(|&word| word < u64::MAX);
            largest = written.fold(largest, u64::max);
            reduce(&memory)?;
        }
        // This leaves room for what a reduction adds. The run below shows that it is enough.
        let products_per_carry =
            ((u64::MAX / largest) as usize).saturating_sub(3).clamp(1, MAX_TERMS);

        let mut memory = Memory { rsi: carried.clone(), ..fresh };
        memory.run(&lanes.widen)?;
        memory.rsi.clone_from(&loose);
        for count in 1..=MAX_TERMS {
            memory.run(&lanes.product)?;
            if count % products_per_carry == 0 || count == MAX_TERMS {
                // The ranges only grow between two carries, so this covers the shorter sums.
                reduce(&memory)?;
                memory.run(&lanes.carry)?;
            }
        }
        lanes.products_per_carry = products_per_carry;
        Ok(())
    }
}
