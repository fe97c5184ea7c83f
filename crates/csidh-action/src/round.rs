//! The rounds of a walk. Each draws points, follows a strategy, and tries a step at each open leaf.
//!
//! This is the evaluation of a strategy in Chi-Domínguez and Rodríguez-Henríquez, *Optimal
//! strategies for CSIDH*, with a batch at each leaf. Which leaves are open is public, and prunes
//! the planned tree.
//!
//! Each secret degree below a node divides the order of at most one of its two points: the one on
//! the side that the step goes to. The degree is removed from the other point when the two are
//! drawn. So each edge of the tree multiplies one point, chosen by a mask, where the paper
//! multiplies both.
//!
//! A dummy step does not take its degree out of the points that wait. So with dummies, a fork
//! removes the first subtree's degrees from the waiting points beforehand. That work is independent
//! of the descent into the first subtree, so a backend with enough lanes does both at once.

use core::ops::Range;

use csidh_curve::{OneOf, Point};
use csidh_fp::{Field, reveal};
use csidh_isogeny::Isogeny;
use csidh_plan::{Batch, Plan, Tree};
use subtle::ConditionallySelectable;

use crate::step::Step;
use crate::torsion::Torsion;
use crate::walk::Walk;

impl<F: Field> Walk<'_, F> {
    /// Takes the public number `steps(batch)` of steps at each leaf, at most one a round.
    ///
    /// One-point styles take their point on the curve for `side` 0 and on the twist for 1.
    #[inline(never)]
    pub(crate) fn rounds(&mut self, side: usize, steps: impl Fn(&Self, Batch) -> u16) {
        let mut left = [0; Plan::MAX_DEGREES];
        let left = &mut left[..self.plan.leaves.len()];
        for (left, leaf) in left.iter_mut().zip(self.plan.leaves) {
            *left = steps(self, leaf.batch);
        }
        let (mut number, waiting) = (0, &mut [Torsion::NONE; Tree::MAX_DEPTH]);
        while left.iter().any(|&steps| steps > 0) {
            Round::new(self, number, left, waiting).run(side);
            number += 1;
        }
    }
}

struct Round<'r, 'a, F: Field> {
    walk: &'r mut Walk<'a, F>,
    number: usize,
    /// The steps left at each leaf, and whether this round tries one.
    left: &'r mut [u16],
    open: [bool; Plan::MAX_DEGREES],
    /// The points of the right-hand subtrees that wait for their turn.
    waiting: &'r mut [Torsion<F>; Tree::MAX_DEPTH],
    depth: usize,
}

impl<'r, 'a, F: Field> Round<'r, 'a, F> {
    #[inline(always)]
    fn new(
        walk: &'r mut Walk<'a, F>,
        number: usize,
        left: &'r mut [u16],
        waiting: &'r mut [Torsion<F>; Tree::MAX_DEPTH],
    ) -> Self {
        let mut open = [false; _];
        let (mut leaf, stride) = walk.plan.schedule.visits(number);
        while leaf < left.len() {
            open[leaf] = left[leaf] > 0;
            leaf += stride;
        }
        Self { walk, number, left, open, waiting, depth: 0 }
    }

    fn run(&mut self, side: usize) {
        let mut tree = self.walk.plan.tree(self.number);
        if self.open_leaves(tree.leaves()).next().is_none() {
            return;
        }
        let mut torsion = self.draw(side);
        let mut postponed = [tree; Tree::MAX_DEPTH];
        loop {
            while let Some((first, second)) = tree.children() {
                let is_open = |tree: Tree<'_>| self.open_leaves(tree.leaves()).next().is_some();
                if is_open(first) && is_open(second) {
                    postponed[self.depth] = second;
                    self.fork(&mut torsion, first.leaves(), second.leaves());
                    tree = first;
                } else {
                    tree = if is_open(first) { first } else { second };
                }
            }
            self.try_step(tree.leaves().start, &torsion.points[0]);
            if self.depth == 0 {
                return;
            }
            self.depth -= 1;
            tree = postponed[self.depth];
            core::mem::swap(&mut torsion, &mut self.waiting[self.depth]);
        }
    }

    fn open_leaves(&self, leaves: Range<usize>) -> impl Iterator<Item = usize> {
        leaves.filter(|&leaf| self.open[leaf])
    }

    fn step_at(&self, leaf: usize) -> Step<'a> {
        let Walk { group, plan, exponents, .. } = &*self.walk;
        let batch = plan.leaves[leaf].batch;
        let style = plan.evaluator.style();
        Step::next(&group.degrees[batch.range()], &exponents[batch.range()], style)
    }

    /// Random points that keep only the next degree of each open leaf, on the side where it is needed.
    #[inline(never)]
    fn draw(&mut self, side: usize) -> Torsion<F> {
        let Walk { group, plan, curve, .. } = *self.walk;
        let points = self.walk.randomness.points(&curve);
        let mut torsion = if plan.evaluator.style().has_two_points() {
            Torsion { points, len: 2 }
        } else {
            Torsion { points: [points[side]; 2], len: 1 }
        };
        self.narrow(&mut torsion, 0..plan.leaves.len());

        let mut in_use = [false; Plan::MAX_DEGREES];
        for leaf in self.open_leaves(0..plan.leaves.len()) {
            in_use[plan.leaves[leaf].batch.range()].fill(true);
        }
        curve.double_repeatedly(torsion.points(), group.twos);
        let unused = (group.first_odd()..group.degrees.len()).filter(|&i| !in_use[i]);
        for factor in group.cofactor.iter().chain(unused.map(|i| &group.degrees[i])) {
            torsion.remove_everywhere(&curve, factor);
        }
        for step in self.open_leaves(0..plan.leaves.len()).map(|leaf| self.step_at(leaf)) {
            torsion.facing(&step, |points| match points {
                // The point on the step's side keeps its degree, and the other loses the whole batch.
                [own, opposite] => {
                    let batch = step.degree.candidates();
                    for (other, candidate) in step.others().zip(&batch[1..]) {
                        curve.remove_factor_from_both(
                            [own, opposite],
                            [&other, &OneOf::only(candidate)],
                        );
                    }
                    curve.remove_factors(opposite, &batch[..1]);
                }
                _ => step.others().for_each(|other| curve.remove_factor(&mut points[0], &other)),
            });
        }
        torsion
    }

    /// Keeps only one of two points if just one of these leaves is open, since one step needs a
    /// point on only one side.
    fn narrow(&self, torsion: &mut Torsion<F>, leaves: Range<usize>) {
        let mut open = self.open_leaves(leaves);
        if let (2, Some(leaf), None) = (torsion.len, open.next(), open.next()) {
            torsion.swap_if(self.step_at(leaf).backwards);
            torsion.len = 1;
        }
    }

    /// Splits at a node. A copy of the points waits for the leaves `second`, and the points
    /// themselves are multiplied so that they serve the leaves `first`.
    #[inline(never)]
    fn fork(&mut self, torsion: &mut Torsion<F>, first: Range<usize>, second: Range<usize>) {
        let mut copy = Torsion { ..*torsion };
        self.narrow(&mut copy, second.clone());
        self.narrow(torsion, first.clone());

        // Without dummies, the first subtree's degrees need not be removed from the copy. Each
        // isogeny removes its own degree, and a step fails only if the points lack that degree.
        let retired = if self.walk.plan.evaluator.style().has_dummies() { first } else { 0..0 };
        let curve = &self.walk.curve;
        // The second subtree's degrees leave the points that go down, and the first's leave the copy.
        let [mut down, mut across] = [second, retired]
            .map(|leaves| self.open_leaves(leaves).map(|leaf| self.step_at(leaf)).fuse());
        loop {
            match (down.next(), across.next()) {
                (Some(down), Some(across)) => {
                    Torsion::remove_from_both(curve, [torsion, &mut copy], [&down, &across]);
                }
                (Some(down), None) => torsion.remove(curve, &down),
                (None, Some(across)) => copy.remove(curve, &across),
                (None, None) => break,
            }
        }
        drop((down, across));
        self.waiting[self.depth] = copy;
        self.depth += 1;
    }

    #[inline(never)]
    fn try_step(&mut self, leaf: usize, kernel: &Point<F>) {
        let step = self.step_at(leaf);
        // Whatever the key and the curve, a random point has the chosen degree ℓ in its order
        // with chance 1 − 1/ℓ, and the coin makes that the same for the whole batch.
        let success = reveal(!kernel.is_infinity() & step.coin(self.walk.randomness));
        if success.into() {
            self.take_step(leaf, &step, kernel);
        }
    }

    fn take_step(&mut self, leaf: usize, step: &Step<'_>, kernel: &Point<F>) {
        let Walk { plan, curve, codomain, exponents, scratch, .. } = &mut *self.walk;
        let planned = plan.leaves[leaf];
        let mut isogeny = Isogeny::new(curve, kernel, step.degree, planned.split, scratch);
        curve.conditional_assign(&codomain(&mut isogeny), step.real);
        for point in self.waiting[..self.depth].iter_mut().flat_map(Torsion::points) {
            point.conditional_assign(&isogeny.push(point), step.real);
        }
        step.subtract_from(&mut exponents[planned.batch.range()]);
        self.left[leaf] -= 1;
    }
}
