//! The kernels for sums and differences.

use super::assembler::{Assembler, Below, Ymm, at, emit};
use crate::Sign;

fn instruction(sign: Sign) -> &'static str {
    match sign {
        Sign::Plus => "vaddpd",
        Sign::Minus => "vsubpd",
    }
}

impl Assembler<'_> {
    /// For each sign, writes the element at rdi plus or minus the one at rdx to the next element at
    /// rsi. If `carried`, it subtracts the nearest multiple of p and carries.
    pub(super) fn add(&mut self, signs: &[Sign], carried: bool) {
        let (a, b, sum) = (Ymm(0), Ymm(1), Ymm(2));
        let quotient = |index: usize| Ymm(4 + index);
        let cuts = |index: usize| [Ymm(6 + 2 * index), Ymm(7 + 2 * index)];
        let mut below = [Below::Nothing; 2];
        for (index, &sign) in signs.iter().enumerate().filter(|_| carried) {
            self.estimate_quotient(quotient(index), sign);
        }
        for vector in 0..self.layout.vectors(self.radix.limbs) {
            self.load(a, "rdi", vector);
            self.load(b, "rdx", vector);
            for (index, &sign) in signs.iter().enumerate() {
                let instruction = instruction(sign);
                emit!(self, "{instruction} {sum}, {a}, {b}");
                if carried {
                    self.subtract_multiple(sum, quotient(index), vector);
                    self.carry(sum, cuts(index), &mut below[index]);
                }
                self.store("rsi", index * self.layout.padded_vectors() + vector, sum);
            }
        }
    }

    /// Writes (a + b, a − b) at rsi for each packed pair (a, b) at rdi. If `carried`, it reduces
    /// them as [`Self::add`] does.
    pub(super) fn add_pairs(&mut self, carried: bool) {
        let (layout, count) = (self.layout, self.layout.vectors(self.radix.limbs));
        let (own, signs, sums, quotient) = (Ymm(0), Ymm(1), Ymm(2), Ymm(3));
        let sign = |lane: usize| [1.0, -1.0][lane / layout.span() % 2];
        let place = at("rcx", self.table.place(&[std::array::from_fn(sign)]));
        emit!(self, "vmovapd {signs}, {place}");
        let compute = |asm: &mut Self, vector: usize| {
            asm.load(own, "rdi", vector);
            asm.load_swapped(sums, "rdi", vector);
            emit!(asm, "vfmadd231pd {sums}, {own}, {signs}");
        };
        if carried {
            self.set_zero(quotient);
            for vector in layout.limbs.saturating_sub(2) / layout.span()..count {
                compute(self, vector);
                self.add_to_estimate(quotient, sums, vector);
            }
            self.round_estimate(quotient, own);
        }
        let below = &mut Below::Nothing;
        for vector in 0..count {
            compute(self, vector);
            if carried {
                self.subtract_multiple(sums, quotient, vector);
                self.carry(sums, [Ymm(4), Ymm(5)], below);
            }
            self.store("rsi", vector, sums);
        }
        self.pad();
    }

    /// Subtracts `quotient` times p from this vector of limbs.
    fn subtract_multiple(&mut self, limbs: Ymm, quotient: Ymm, vector: usize) {
        let (digits, first) = (self.radix.minus_p(), vector * self.layout.span());
        let minus_p = self.constant(|limb| digits.get(first + limb).map_or(0.0, |&d| d as f64));
        emit!(self, "vfmadd231pd {limbs}, {quotient}, {minus_p}");
    }

    /// The quotient of the sum by p, from its two top limbs, in every lane.
    fn estimate_quotient(&mut self, quotient: Ymm, sign: Sign) {
        let (limbs, instruction) = (self.radix.limbs, instruction(sign));
        self.set_zero(quotient);
        for limb in limbs.saturating_sub(2)..limbs {
            let fraction = self.radix.fractions[limb];
            let (a, b, fraction) =
                (at("rdi", 8 * limb), at("rdx", 8 * limb), self.constant(|_| fraction));
            emit!(
                self,
                "vbroadcastsd ymm0, {a}",
                "vbroadcastsd ymm1, {b}",
                "{instruction} ymm0, ymm0, ymm1",
                "vfmadd231pd {quotient}, ymm0, {fraction}",
            );
        }
        emit!(self, "vroundpd {quotient}, {quotient}, 8");
    }
}
