//! The evaluator `balanced` reaches the right curve, whichever of its steps fail.

mod common;

use common::{all_keys, key_space};
use csidh_action::{Randomness, Stream, Task, sample};
use csidh_curve::{Curve, Point};
use csidh_fp::{Field, FieldElement};
use csidh_params::Marker;
use csidh_params::markers::Csidh512;
use csidh_params::toys::{Toy419, Toy9239, Toy21839};
use csidh_plan::planner::{Definition, Planner};
use csidh_plan::{Evaluator, Rule};

/// Real random points, with coins that stop exactly the attempts whose bits are set in `stopped`.
struct RiggedCoins {
    stream: Stream,
    stopped: u64,
    tosses: u32,
}

impl<F: Field> Randomness<F> for RiggedCoins {
    fn points(&mut self, curve: &Curve<F>) -> [Point<F>; 2] {
        self.stream.points(curve)
    }

    fn below(&mut self, _: u64) -> u64 {
        let stops = self.stopped.checked_shr(self.tosses).is_some_and(|bits| bits & 1 == 1);
        self.tosses += 1;
        if stops { u64::MAX } else { 0 }
    }
}

/// Compares `balanced` with `vartime` on these keys, under each pattern of stopped attempts.
fn check<M: Marker>(space: &Definition, keys: &[Vec<i16>], patterns: &[u64]) {
    let (set, group) = (M::SET, &M::SET.group);
    let plan = Planner::new(*group).plan(space, Evaluator::Balanced);
    let plan = &plan.as_plan();
    let base = Curve::<M::Field>::from_coefficient(FieldElement::from_bytes(set.base).unwrap());
    for exponents in keys {
        let mut expected = set.base.to_vec();
        set.act(&set.unbounded, &mut expected, exponents, &[]);
        for &stopped in patterns {
            let stream = Stream::new("balanced", &[&stopped.to_le_bytes()]);
            let coins = &mut RiggedCoins { stream, stopped, tosses: 0 };
            let scratch = &mut vec![FieldElement::ZERO; plan.scratch];
            let image = Task { group, plan, exponents, randomness: coins, scratch }.evaluate(&base);
            let mut found = set.base.to_vec();
            image.to_coefficient().write_bytes(&mut found);
            assert_eq!(found, expected, "{}: {exponents:?} with {stopped:b}", set.name);
            assert!(coins.tosses >= 2 * plan.leaves.len() as u32 + (stopped & 1) as u32);
        }
    }
}

/// A toy's key has at most four steps. So ten attempts reach each leaf in its first round, and in
/// three later ones.
#[test]
fn every_key_of_the_toys_under_every_pattern_of_failures() {
    fn on_toy<M: Marker>() {
        let space = &key_space(M::SET, "balanced").space;
        let keys = all_keys(M::SET, space);
        check::<M>(&Definition::from(space), &keys, &Vec::from_iter(0..1 << 10));
    }
    on_toy::<Toy419>();
    on_toy::<Toy9239>();
    on_toy::<Toy21839>();
}

/// Here there are nine leaves, with overlapping windows and several waiting points.
#[test]
fn a_real_set_with_failures_at_every_leaf() {
    let space = Definition::new("", Rule::Balanced, [(20, 0), (9, 4), (3, 0), (30, 5)]);
    let key = |number: u8| {
        let mut exponents = vec![0; 74];
        sample("csidh-512", &space.as_key_space(), &[number; 32], &mut exponents);
        exponents
    };
    // Each attempt of both directions fails alone. Then the whole first round fails, and each
    // attempt of the second alone. In the last patterns, failures are everywhere.
    let alone = (0..18).map(|attempt| 1 << attempt);
    let again = (9..18).map(|attempt| 1 << attempt | 0x1ff);
    let patterns = Vec::from_iter(alone.chain(again).chain([u64::MAX, u64::MAX / 3, u64::MAX / 7]));
    check::<Csidh512>(&space, &[key(0), key(1)], &patterns);
}
