//! Moving elements between memory and the lanes, and the kernels that only move limbs.
//!
//! Several elements are *packed* when their vectors lie in memory just as the lanes hold them. A
//! single element is packed as it is.

use std::ops::Range;

use super::assembler::{Assembler, Ymm, at, emit};
use super::layout::VECTOR;

/// The bytes of two limbs. The compiler copies elements in such pieces, and a wider load would have
/// to wait until those stores had reached the cache.
const PIECE: usize = 16;

impl Assembler<'_> {
    fn load_halves(&mut self, register: Ymm, low: &str, high: &str) {
        let half = register.half();
        emit!(self, "vmovapd {half}, {low}", "vinsertf128 {register}, {register}, {high}, 1");
    }

    /// Loads one vector of the packed elements at `base`.
    pub(super) fn load(&mut self, register: Ymm, base: &str, vector: usize) {
        let place = at(base, VECTOR * vector);
        match self.layout.ways {
            1 => self.load_halves(register, &place, &at(base, VECTOR * vector + PIECE)),
            _ => emit!(self, "vmovapd {register}, {place}"),
        }
    }

    /// As [`Self::load`], with the two elements of each pair swapped.
    pub(super) fn load_swapped(&mut self, register: Ymm, base: &str, vector: usize) {
        let place = at(base, VECTOR * vector);
        match self.layout.ways {
            2 => self.load_halves(register, &at(base, VECTOR * vector + PIECE), &place),
            _ => emit!(self, "vpermilpd {register}, {place}, 5"),
        }
    }

    pub(super) fn store(&mut self, base: &str, vector: usize, register: Ymm) {
        let place = at(base, VECTOR * vector);
        emit!(self, "vmovapd {place}, {register}");
    }

    pub(super) fn zero_vectors(&mut self, base: &str, vectors: Range<usize>) {
        if !vectors.is_empty() {
            self.set_zero(Ymm::TEMPORARY);
        }
        vectors.for_each(|vector| self.store(base, vector, Ymm::TEMPORARY));
    }

    /// Writes the vectors of the packed elements at rsi that hold only padding.
    pub(super) fn pad(&mut self) {
        let layout = self.layout;
        self.zero_vectors("rsi", layout.vectors(layout.limbs)..layout.padded_vectors());
    }

    /// The pieces of one element, with its padding.
    fn pieces(&self) -> usize {
        self.layout.limbs.next_multiple_of(4) / 2
    }

    /// The kernel that packs at rsi the elements whose addresses are listed at rdi.
    pub(super) fn pack(&mut self) {
        let (limbs, even, odd) = (Ymm(0), Ymm(1), Ymm(2));
        for way in 0..self.layout.ways {
            let (register, address) = (8 + way, at("rdi", 8 * way));
            emit!(self, "mov r{register}, {address}");
        }
        for index in 0..self.pieces() {
            let piece = |way: usize| at(&format!("r{}", 8 + way), PIECE * index);
            if self.layout.ways == 2 {
                self.load_halves(limbs, &piece(0), &piece(1));
                self.store("rsi", index, limbs);
                continue;
            }
            self.load_halves(even, &piece(0), &piece(2));
            self.load_halves(odd, &piece(1), &piece(3));
            for (vector, instruction) in (2 * index..).zip(["vunpcklpd", "vunpckhpd"]) {
                emit!(self, "{instruction} {limbs}, {even}, {odd}");
                self.store("rsi", vector, limbs);
            }
        }
    }

    /// The kernel that writes the packed elements at rdi one after the other at rsi.
    pub(super) fn unpack(&mut self) {
        let (halves, even, odd) = (Ymm(0), Ymm(1), Ymm(2));
        for index in 0..self.pieces() {
            if self.layout.ways == 2 {
                self.load(halves, "rdi", index);
                self.store_halves(halves, [0, 1], index);
                continue;
            }
            self.load(even, "rdi", 2 * index);
            self.load(odd, "rdi", 2 * index + 1);
            for (ways, instruction) in [([0, 2], "vunpcklpd"), ([1, 3], "vunpckhpd")] {
                emit!(self, "{instruction} {halves}, {even}, {odd}");
                self.store_halves(halves, ways, index);
            }
        }
    }

    /// Stores the halves of a register as the same piece of two of the elements at rsi.
    fn store_halves(&mut self, register: Ymm, ways: [usize; 2], piece: usize) {
        let [low, high] = ways.map(|way| at("rsi", PIECE * (way * self.pieces() + piece)));
        let half = register.half();
        emit!(self, "vmovapd {low}, {half}", "vextractf128 {high}, {register}, 1");
    }

    /// The kernel that writes (b, a) at rsi for each packed pair (a, b) at rdi.
    pub(super) fn swap(&mut self) {
        for vector in 0..self.layout.padded_vectors() {
            self.load_swapped(Ymm(0), "rdi", vector);
            self.store("rsi", vector, Ymm(0));
        }
    }

    /// The kernel that exchanges the packed elements at rdi and at rsi, under the masks at rdx.
    pub(super) fn exchange(&mut self) {
        let [mask, a, b, chosen] = [0, 1, 2, 3].map(Ymm);
        emit!(self, "vbroadcastsd {mask}, [rdx]");
        if self.layout.ways == 4 {
            emit!(self, "vbroadcastsd {a}, [rdx+8]", "vblendpd {mask}, {mask}, {a}, 12");
        }
        for vector in 0..self.layout.padded_vectors() {
            let [first, second] = ["rdi", "rsi"].map(|base| at(base, VECTOR * vector));
            emit!(
                self,
                "vmovapd {a}, {first}",
                "vmovapd {b}, {second}",
                "vblendvpd {chosen}, {a}, {b}, {mask}",
                "vblendvpd {b}, {b}, {a}, {mask}",
                "vmovapd {first}, {chosen}",
                "vmovapd {second}, {b}",
            );
        }
    }
}
