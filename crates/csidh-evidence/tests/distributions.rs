//! What an action reveals has the same distribution for every key and every curve.
//!
//! Valgrind shows that an action's control flow depends only on the values that it reveals. These
//! tests show that the control flow, measured in rounds and in field operations, says nothing about
//! the key. They are seeded, so every run gives the same result.

use csidh_action::{Randomness, Task, study};
use csidh_curve::{Curve, Point};
use csidh_evidence::statistics::{
    KOLMOGOROV_SMIRNOV_LIMIT, WELCH_LIMIT, kolmogorov_smirnov, welch,
};
use csidh_evidence::{Seeded, keys};
use csidh_fp::count::measure;
use csidh_fp::{Field, FieldElement};
use csidh_params::markers::Csidh512;
use csidh_params::toys::{Toy419, Toy9239, Toy21839};
use csidh_params::{Marker, Set};
use csidh_plan::planner::{Definition, Planner};
use csidh_plan::{Evaluator, KeySpace, Leaf, Plan, Rule};

const TOY_SAMPLES: usize = 6000;

/// A fault that is planted in the source of randomness, to show that the tests can fail.
#[derive(Clone, Copy, PartialEq)]
enum PlantedFault {
    Nothing,
    /// The coin that equalises the chance of success within a batch never rejects a step.
    NoCoin,
    /// The coin of a leaf aims at the chance of the smallest degree in the next leaf's window.
    CoinOfNextWindow,
    /// On the base curve, Elligator always gets this u, which gives two points of full order.
    FixedPointsAtZero(u64),
}

/// The source of randomness for one class of walks. It counts the points and coins that it draws.
struct CountingRandomness {
    set: &'static Set,
    rng: Seeded,
    plant: PlantedFault,
    /// The degrees of each leaf.
    windows: Vec<Vec<u64>>,
    draws: u32,
    draws_at_base: u32,
    coins: u32,
}

impl<F: Field> Randomness<F> for CountingRandomness {
    fn points(&mut self, curve: &Curve<F>) -> [Point<F>; 2] {
        let base = FieldElement::from_bytes(self.set.base).unwrap();
        let (numerator, denominator) = curve.to_fraction();
        let at_base = bool::from((numerator - base * denominator).is_zero());
        self.draws += 1;
        self.draws_at_base += u32::from(at_base);
        match self.plant {
            _ if self.set.toy => uniform_points(curve, &mut self.rng),
            PlantedFault::FixedPointsAtZero(u) if at_base => {
                curve.elligator(&FieldElement::from_u64(u))
            }
            _ => self.rng.0.points(curve),
        }
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.coins += 1;
        match self.plant {
            PlantedFault::NoCoin => 0,
            PlantedFault::CoinOfNextWindow => self.toss_for_next_window(limit),
            _ => Randomness::<F>::below(&mut self.rng.0, limit),
        }
    }
}

impl CountingRandomness {
    /// The coin for the degree ℓ in a window that starts at s asks for a number below s(ℓ − 1). This
    /// finds ℓ from that limit, and tosses as if s were the window's second degree.
    fn toss_for_next_window(&mut self, limit: u64) -> u64 {
        let cases = self.windows.iter().flat_map(|window| window.iter().map(move |&l| (window, l)));
        let mut cases = cases.filter(|(window, degree)| window[0] * (degree - 1) == limit);
        let (Some((window, degree)), None) = (cases.next(), cases.next()) else {
            panic!("the limit {limit} does not tell the degree");
        };
        let passes = self.rng.below(window[1] * (degree - 1)) < degree * (window[1] - 1);
        if passes { 0 } else { u64::MAX }
    }
}

/// Draws a uniformly random point on a toy curve, and one on its twist. Elligator is not used,
/// because its bias of about 1/√p would show at this size.
///
/// The rejection sampling uses plain integers, so it adds nothing to the count of field operations.
fn uniform_points<F: Field>(curve: &Curve<F>, rng: &mut Seeded) -> [Point<F>; 2] {
    let mut bytes = [0; 8];
    curve.to_coefficient().write_bytes(&mut bytes[..FieldElement::<F>::BYTES]);
    let (a, p) = (u64::from_le_bytes(bytes), F::P.as_ref()[0]);
    let euler = |value: u64| {
        let step = |power: u64, bit: u32| power * power * value.pow((p >> bit & 1) as u32) % p;
        (1..F::BITS as u32).rev().fold(1, step)
    };
    [1, p - 1].map(|side| {
        let (x, z) = loop {
            // A slot encodes an x and the sign of its y. The last slot is the point at infinity.
            let slot = rng.below(2 * p + 1);
            let x = slot / 2;
            match euler((x * x + a * x + 1) * x % p) {
                _ if x == p => break (1, 0),
                0 if slot.is_multiple_of(2) => break (x, 1),
                symbol if symbol == side => break (x, 1),
                _ => {}
            }
        };
        Point { x: FieldElement::from_u64(x), z: FieldElement::from_u64(z) }
    })
}

/// The kinds of key and starting curve that must be indistinguishable from one another.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Idle,
    IdleOnBase,
    SmallestForwards,
    LargestBackwards,
    Random,
    /// A peer has guessed the key, and sends a curve from which the walk passes through the
    /// base curve.
    Steered,
}

struct Experiment<'a> {
    space: KeySpace<'a>,
    plan: Plan<'a>,
    samples: usize,
    plant: PlantedFault,
}

impl Experiment<'_> {
    /// The classes whose walks differ from the idle key's.
    fn outliers<M: Marker>(&self) -> Vec<Class> {
        use Class::{Idle, IdleOnBase, LargestBackwards, Random, SmallestForwards, Steered};
        let reference = self.observe::<M>(Idle);
        let differs = |&class: &Class| {
            reference.iter().zip(self.observe::<M>(class)).any(|(expected, found)| {
                welch(expected, &found) > WELCH_LIMIT
                    || kolmogorov_smirnov(expected, &found) > KOLMOGOROV_SMIRNOV_LIMIT
            })
        };
        let others = [IdleOnBase, SmallestForwards, LargestBackwards, Random, Steered];
        others.into_iter().filter(differs).collect()
    }

    /// Samples of the numbers of rounds, coins, multiplications, squarings and additions.
    fn observe<M: Marker>(&self, class: Class) -> [Vec<f64>; 5] {
        let (set, space) = (M::SET, &self.space);
        let rng = Seeded::new(&format!("{} {} {class:?}", set.name, space.name));
        let degrees = |leaf: &Leaf| {
            set.group.degrees[leaf.batch.range()].iter().map(|l| l.prime.into()).collect()
        };
        let dice = &mut CountingRandomness {
            set,
            rng,
            plant: self.plant,
            windows: self.plan.leaves.iter().map(degrees).collect(),
            draws: 0,
            draws_at_base: 0,
            coins: 0,
        };
        let (mut key, route) = match class {
            Class::IdleOnBase => (keys::idle(set, space), vec![0; set.group.degrees.len()]),
            // The walk reaches the base curve when it turns from the curve to the twist.
            Class::Steered if space.rule == Rule::Balanced => {
                let key = keys::brief(set, space);
                let route = key.iter().map(|&exponent| -exponent.max(0)).collect();
                (key, route)
            }
            Class::Steered => {
                let key = keys::brief(set, space);
                // The walk reaches the base curve after its radical walks or, if it has none, after
                // its last real step.
                let turn =
                    self.plan.radical_walks.last().map_or(key.len(), |batch| batch.range().end);
                let route = (0..key.len()).map(|i| if i < turn { -key[i] } else { 0 }).collect();
                (key, route)
            }
            Class::SmallestForwards => (keys::smallest_forwards(set, space), elsewhere(set)),
            Class::LargestBackwards => (keys::largest_backwards(set, space), elsewhere(set)),
            Class::Idle | Class::Random => (keys::idle(set, space), elsewhere(set)),
        };
        let mut start = set.base.to_vec();
        set.act(&set.unbounded, &mut start, &route, &[]);
        let start = FieldElement::<M::Field>::from_bytes(&start).unwrap();
        let start = Curve::from_coefficient(start);

        let scratch = &mut vec![FieldElement::ZERO; self.plan.scratch];
        let mut columns: [Vec<f64>; 5] = Default::default();
        for _ in 0..self.samples {
            if class == Class::Random {
                key = keys::random(set, space, &mut dice.rng);
            }
            (dice.draws, dice.coins) = (0, 0);
            let (group, plan) = (&set.group, &self.plan);
            let task = Task { group, plan, exponents: &key, randomness: dice, scratch };
            let counts = measure(|| _ = task.evaluate(&start));
            let row = [dice.draws.into(), dice.coins.into(), counts.mul, counts.sqr, counts.add];
            columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value as f64));
        }
        if class == Class::Steered && self.plan.evaluator.is_constant_time() {
            assert!(dice.draws_at_base as usize > self.samples / 4, "the steering missed");
        }
        columns
    }
}

/// The exponents that lead from the base curve to some other curve.
fn elsewhere(set: &Set) -> Vec<i16> {
    let mut route = vec![0; set.group.degrees.len()];
    *route.last_mut().unwrap() = 4;
    route
}

/// Runs the experiment on each plan of a toy set whose evaluator `wanted` accepts. Returns the name
/// of each plan with its outliers.
fn toy<M: Marker>(
    plant: PlantedFault,
    wanted: impl Fn(Evaluator) -> bool,
) -> Vec<(String, Vec<Class>)> {
    let mut results = Vec::new();
    for planned in M::SET.key_spaces {
        for &plan in planned.plans.iter().filter(|plan| wanted(plan.evaluator)) {
            let experiment = Experiment { space: planned.space, plan, samples: TOY_SAMPLES, plant };
            let name = format!("{}/{}", planned.space.name, plan.evaluator.name());
            results.push((name, experiment.outliers::<M>()));
        }
    }
    assert!(!results.is_empty());
    results
}

fn assert_all_alike<M: Marker>() {
    for (name, outliers) in toy::<M>(PlantedFault::Nothing, Evaluator::is_constant_time) {
        assert_eq!(outliers, [], "{name}");
    }
}

#[test]
fn all_keys_look_alike_on_the_floor() {
    assert_all_alike::<Toy419>();
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn all_keys_look_alike_on_the_surface() {
    assert_all_alike::<Toy9239>();
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn all_keys_look_alike_where_16_divides_the_order() {
    assert_all_alike::<Toy21839>();
}

#[test]
fn vartime_is_noticed() {
    for (name, outliers) in toy::<Toy419>(PlantedFault::Nothing, |e| e == Evaluator::Vartime) {
        assert!(outliers.contains(&Class::Random), "{name}");
    }
}

#[test]
fn a_missing_coin_is_noticed() {
    for (name, outliers) in toy::<Toy419>(PlantedFault::NoCoin, |e| e == Evaluator::Ctidh) {
        assert!(outliers.contains(&Class::LargestBackwards), "{name}");
    }
}

const WRONG_COINS: [PlantedFault; 2] = [PlantedFault::NoCoin, PlantedFault::CoinOfNextWindow];

#[test]
fn a_wrong_coin_of_balanced_is_noticed_on_a_toy() {
    for plant in WRONG_COINS {
        for (name, outliers) in toy::<Toy419>(plant, |e| e == Evaluator::Balanced) {
            assert!(outliers.contains(&Class::LargestBackwards), "{name}");
        }
    }
}

/// Runs the experiment on `csidh-512`, with the real Elligator. Only steps of the smallest degrees
/// fail often enough to tell keys apart, so the key space holds just those, which saves time.
fn smallest_degrees(evaluator: Evaluator, samples: usize, plant: PlantedFault) -> Vec<Class> {
    let definition = match evaluator {
        Evaluator::Balanced => Definition::new("small", Rule::Balanced, [(3, 1), (5, 2)]),
        _ => Definition::new("small", Rule::Signed, [(2, 4), (3, 3)]),
    };
    let plan = Planner::new(Csidh512::SET.group).plan(&definition, evaluator);
    let (space, plan) = (definition.as_key_space(), plan.as_plan());
    Experiment { space, plan, samples, plant }.outliers::<Csidh512>()
}

#[test]
fn elligator_hides_the_key_and_the_base_curve() {
    assert_eq!(smallest_degrees(Evaluator::Ctidh, 250, PlantedFault::Nothing), []);
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn balanced_keys_look_alike_on_a_real_set_unless_the_coin_is_wrong() {
    let outliers = |plant| smallest_degrees(Evaluator::Balanced, 1500, plant);
    assert_eq!(outliers(PlantedFault::Nothing), []);
    for plant in WRONG_COINS {
        assert!(outliers(plant).contains(&Class::LargestBackwards));
    }
}

#[test]
fn fixed_points_on_the_base_curve_are_noticed() {
    let base = Curve::<<Csidh512 as Marker>::Field>::from_coefficient(FieldElement::ZERO);
    let u = study::find_full_torsion_vartime(&Csidh512::SET.group, &base).unwrap();
    let outliers = smallest_degrees(Evaluator::Ctidh, 100, PlantedFault::FixedPointsAtZero(u));
    assert!(outliers.contains(&Class::IdleOnBase) && outliers.contains(&Class::Steered));
}
