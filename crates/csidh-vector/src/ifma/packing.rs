//! The kernels that only move limbs: into the packed form, out of it, and within it.

use super::instruction::Operation::{Mask, PermuteBoth, Xor};
use super::instruction::{Base, Instruction, LANES, Place, Zmm};
use super::writer::{RESULTS, SCRATCH, TEMPORARY, Writer};

const OPERAND: Place = Place(Base::Rdi, 0);
const LIMBS: Zmm = SCRATCH[0];

impl Writer<'_> {
    /// The kernel that packs the elements whose addresses are listed at rdi.
    pub(super) fn pack(&mut self) {
        let (ways, span) = (self.ways, self.span());
        (0..ways)
            .for_each(|way| self.push(Instruction::Address { to: way, from: OPERAND.plus(way) }));
        for vector in self.padded_vectors() {
            for piece in 0..ways {
                let from = Place(Base::Listed(piece), vector * span);
                self.push(Instruction::Load { to: LIMBS, from, words: span, piece });
            }
            self.permute(LIMBS, LIMBS, |lane| lane % ways * span + lane / ways);
            self.store_limbs(RESULTS, LIMBS, vector);
        }
    }

    /// The kernel that writes the packed elements at rdi one after the other.
    pub(super) fn unpack(&mut self) {
        let (ways, span) = (self.ways, self.span());
        for vector in self.padded_vectors() {
            self.load_limbs(LIMBS, OPERAND, vector);
            self.permute(LIMBS, LIMBS, |lane| lane % span * ways + lane / span);
            for piece in 0..ways {
                let to = RESULTS.plus(piece * self.radix.slots() + vector * span);
                self.push(Instruction::Store { to, from: LIMBS, words: span, piece });
            }
        }
    }

    /// The kernel that writes (b, a) for each packed pair (a, b) at rdi.
    pub(super) fn swap(&mut self) {
        for vector in self.padded_vectors() {
            self.load_limbs(LIMBS, OPERAND, vector);
            self.swap_lanes(LIMBS, LIMBS);
            self.store_limbs(RESULTS, LIMBS, vector);
        }
    }

    /// The kernel that exchanges the packed elements at rdi and at rsi, under the masks at rdx.
    pub(super) fn exchange(&mut self) {
        let [a, b, change] = SCRATCH;
        let masks = Place(Base::Rdx, 0);
        let load_mask =
            |to, index| Instruction::Broadcast { to, from: masks.plus(index), words: 1 };
        if self.ways == 4 {
            let pair_of_lane = self.lanes(|lane| (lane / 2 % 2 * LANES) as u64);
            self.push(load_mask(a, 0));
            self.push(load_mask(b, 1));
            self.load(TEMPORARY, pair_of_lane);
            self.compute(PermuteBoth, TEMPORARY, a, b);
        } else {
            self.push(load_mask(TEMPORARY, 0));
        }
        for vector in self.padded_vectors() {
            let sides = [(a, OPERAND), (b, RESULTS)];
            sides.into_iter().for_each(|(limbs, place)| self.load_limbs(limbs, place, vector));
            self.compute(Xor, change, a, b);
            self.compute(Mask, change, change, TEMPORARY);
            for (limbs, place) in sides {
                self.compute(Xor, limbs, limbs, change);
                self.store_limbs(place, limbs, vector);
            }
        }
    }

    /// Swaps the two elements of each pair.
    pub(super) fn swap_lanes(&mut self, to: Zmm, from: Zmm) {
        self.permute(to, from, |lane| lane ^ 1);
    }
}
