//! The routines that only move limbs: into the packed form, out of it, and within it.

use super::{Backend, Writer, ZERO, argument};
use crate::compiler::{Step, Value};
use crate::instruction::{Instruction, Operation, Place, Pointer, Source};

impl<B: Backend> Writer<'_, B> {
    /// The vectors for so many words, of which word i is word `source(i).1` of the list `source(i).0`.
    /// Each vector may draw on two others.
    fn rearranged(
        &mut self,
        lists: &[Vec<Value>],
        words: usize,
        source: impl Fn(usize) -> (usize, usize),
    ) -> Vec<Value> {
        let vector = |first: usize| {
            let vector_of = |lane| {
                let (list, word) = source(first + lane);
                lists[list].get(word / Self::LANES).copied().unwrap_or(ZERO)
            };
            let a = vector_of(0);
            let b = (1..Self::LANES).map(vector_of).find(|&other| other != a).unwrap_or(a);
            let side = |lane| if vector_of(lane) == a { 0 } else { Self::LANES };
            self.shuffle([a, b], |lane| side(lane) + source(first + lane).1 % Self::LANES)
        };
        (0..words).step_by(Self::LANES).map(vector).collect()
    }

    /// Packs the elements whose addresses are listed. Four first become two lists, in pieces of two limbs,
    /// because those are the cheapest to move.
    pub(super) fn pack(&mut self) {
        let (ways, slots) = (self.ways, self.radix.slots());
        (0..ways).for_each(|way| self.program.schedule(Step::Plain(Instruction::ReadAddress(way))));
        self.program.fence();
        let element = |way| self.read(Place::array(Pointer::Local(way), 0), slots);
        let mut lists = Vec::from_iter((0..ways).map(element));
        if ways == 4 {
            let side =
                |side| self.rearranged(&lists, 2 * slots, |i| (side + (i & 2), i / 4 * 2 + i % 2));
            lists = Vec::from_iter([0, 1].map(side));
        }
        let packed = self.rearranged(&lists, ways * self.radix.limbs, |i| {
            let (limb, way) = (i / ways, i % ways);
            (way % 2, limb / 2 * ways + way / 2 * 2 + limb % 2)
        });
        self.write_elements(argument(0), &packed);
    }

    /// Writes packed elements one after the other. Four first become two packed pairs.
    pub(super) fn unpack(&mut self) {
        let (ways, slots) = (self.ways, self.radix.slots());
        let packed = [self.read_elements(argument(1))];
        let pair =
            |pair| self.rearranged(&packed, 2 * slots, |i| (0, i / 2 * ways + 2 * pair + i % 2));
        let pairs = Vec::from_iter((0..ways / 2).map(pair));
        for way in 0..ways {
            let limbs = self.rearranged(&pairs, slots, |limb| (way / 2, 2 * limb + way % 2));
            self.write(argument(0).plus(way * slots), slots, &limbs);
        }
    }

    /// Each even lane changes places with the next.
    pub(crate) fn swapped(&mut self, pairs: Value) -> Value {
        self.shuffle([pairs; 2], |lane| lane ^ 1)
    }

    /// Writes (b, a) for each packed pair (a, b).
    pub(super) fn swap(&mut self) {
        let limbs = self.read_elements(argument(1)).into_iter();
        let swapped = Vec::from_iter(limbs.map(|limbs| self.swapped(limbs)));
        self.write_elements(argument(0), &swapped);
    }

    /// Exchanges the packed elements of the first two arguments, under the masks of the third.
    pub(super) fn exchange(&mut self) {
        let (and, xor, ways) = (B::Operation::AND, B::Operation::XOR, self.ways);
        let masks = [0, 1].map(|pair| self.fetch(Source::Broadcast(argument(2).plus(pair), 1)));
        let masks = self.shuffle(masks, |lane| lane + lane % ways / 2 * Self::LANES);
        let words = ways * self.radix.slots();
        for at in (0..self.vectors(self.radix.limbs)).map(|vector| vector * Self::LANES) {
            let (places, words) =
                ([0, 1].map(|side| argument(side).plus(at)), Self::LANES.min(words - at));
            let [a, b] = places.map(|place| self.load(place, words));
            let difference = self.compute(xor, a, b);
            let change = self.compute(and, difference, masks);
            for (place, limbs) in places.into_iter().zip([a, b]) {
                let limbs = self.compute(xor, change, limbs);
                self.write(place, words, &[limbs]);
            }
        }
    }
}
