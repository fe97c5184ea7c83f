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
//! of the descent into the first subtree, so a backend with enough ways does both at once.

use core::ops::Range;

use csidh_curve::{OneOf, Point};
use csidh_fp::{Field, reveal};
use csidh_isogeny::Isogeny;
use csidh_plan::{Style, Tree};
use subtle::ConditionallySelectable;

use crate::agenda::Agenda;
use crate::step::Step;
use crate::torsion::Torsion;
use crate::walk::Walk;

impl<F: Field> Walk<'_, F> {
    /// Takes all steps at the plan's leaves, at most one a round at each.
    #[inline(never)]
    pub(crate) fn follow_plan(&mut self, exponents: &[i16]) {
        let agenda = &mut Agenda::new(self.group, self.plan, exponents);
        let waiting = &mut [Torsion::NONE; Tree::MAX_DEPTH];
        for backwards in [false, true] {
            agenda.list_steps(backwards);
            while let Some(tree) = agenda.next_round() {
                Round { walk: self, agenda, waiting, depth: 0 }.run(tree);
            }
        }
    }
}

struct Round<'r, 'w, 'a, F: Field> {
    walk: &'r mut Walk<'w, F>,
    agenda: &'r mut Agenda<'a>,
    /// The points of the right-hand subtrees that wait for their turn.
    waiting: &'r mut [Torsion<F>; Tree::MAX_DEPTH],
    depth: usize,
}

impl<'a, F: Field> Round<'_, '_, 'a, F> {
    fn run(&mut self, mut tree: Tree<'a>) {
        let mut torsion = self.draw();
        let mut postponed = [tree; Tree::MAX_DEPTH];
        loop {
            match self.agenda.first_fork(tree) {
                Ok([first, second]) => {
                    postponed[self.depth] = second;
                    self.fork(&mut torsion, first.leaves(), second.leaves());
                    tree = first;
                }
                Err(leaf) => {
                    self.try_step(leaf, &torsion.points[0]);
                    if self.depth == 0 {
                        return;
                    }
                    self.depth -= 1;
                    tree = postponed[self.depth];
                    core::mem::swap(&mut torsion, &mut self.waiting[self.depth]);
                }
            }
        }
    }

    /// Random points that keep only the next degree of each open leaf, on the side where it is needed.
    #[inline(never)]
    fn draw(&mut self) -> Torsion<F> {
        let Walk { group, plan, curve, randomness, .. } = &mut *self.walk;
        let (mut leaves, curve) = (0..plan.leaves.len(), &*curve);
        let mut torsion = Torsion { points: randomness.points(curve), len: 2 };
        if plan.evaluator.style().has_two_points() {
            torsion.narrow(self.agenda.only_step(leaves.clone()));
        } else {
            torsion.keep_one(u8::from(self.agenda.is_backwards()).into());
        }
        curve.double_repeatedly(torsion.points(), group.twos);

        if let [point] = torsion.points() {
            self.agenda.for_each_other_prime(&mut |prime| curve.remove_factor(point, prime));
            return torsion;
        }
        let [first, second] = &mut torsion.points;
        self.agenda.for_each_unused_prime(&mut |prime| {
            curve.remove_factor_from_both([first, second], [&OneOf::only(prime); 2]);
        });
        while let Some(step) = self.agenda.next_step(&mut leaves) {
            torsion.keep_only(curve, &step);
        }
        torsion
    }

    /// Splits at a node. A copy of the points waits for the leaves `second`, and the points
    /// themselves are multiplied so that they serve the leaves `first`.
    #[inline(never)]
    fn fork(&mut self, torsion: &mut Torsion<F>, first: Range<usize>, mut second: Range<usize>) {
        let (agenda, curve, copy) =
            (&*self.agenda, &self.walk.curve, &mut self.waiting[self.depth]);
        *copy = Torsion { ..*torsion };
        self.depth += 1;
        if torsion.len == 2 {
            copy.narrow(agenda.only_step(second.clone()));
            torsion.narrow(agenda.only_step(first.clone()));
        }

        // Without dummies, the first subtree's degrees need not be removed from the copy. Each
        // isogeny removes its own degree, and `try_step` sees to a step that fails.
        let mut retired = if self.walk.plan.evaluator.style().has_dummies() { first } else { 0..0 };
        // The second subtree's degrees leave the points that go down, and the first's leave the copy.
        loop {
            match (agenda.next_step(&mut second), agenda.next_step(&mut retired)) {
                (Some(down), Some(across)) => {
                    Torsion::remove_from_both(curve, [torsion, copy], [&down, &across]);
                }
                (Some(down), None) => torsion.remove(curve, &down),
                (None, Some(across)) => copy.remove(curve, &across),
                (None, None) => return,
            }
        }
    }

    #[inline(never)]
    fn try_step(&mut self, leaf: usize, kernel: &Point<F>) {
        let step = self.agenda.step_at(leaf);
        // Whatever the key and the curve, a random point has the chosen degree ℓ in its order
        // with chance 1 − 1/ℓ, and the coin makes that the same for the whole batch.
        let coin = step.coin(&mut |limit| self.walk.randomness.below(limit));
        if reveal(!kernel.is_infinity() & coin).into() {
            self.take_step(leaf, &step, kernel);
        } else if self.walk.plan.evaluator.style() == Style::Balanced {
            // If the coin stopped the step, the waiting points still have its degree. The other
            // styles have no coin, or took the degree out at the fork.
            for waiting in &mut self.waiting[..self.depth] {
                waiting.remove(&self.walk.curve, &step);
            }
        }
    }

    fn take_step(&mut self, leaf: usize, step: &Step<'_>, kernel: &Point<F>) {
        let Walk { plan, curve, codomain, scratch, .. } = &mut *self.walk;
        let mut isogeny =
            Isogeny::new(curve, kernel, step.degree, plan.leaves[leaf].split, scratch);
        curve.conditional_assign(&codomain(&mut isogeny), step.real);
        for waiting in &mut self.waiting[..self.depth] {
            for point in waiting.points() {
                point.conditional_assign(&isogeny.push(point), step.real);
            }
        }
        self.agenda.tick_off(leaf, step);
    }
}
