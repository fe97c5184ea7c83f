//! Checks √élu against Vélu's formulas, for every degree that a split may have to serve.

use std::collections::{BTreeMap, BTreeSet};

use csidh_action::{Randomness, Stream};
use csidh_checks::same;
use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::Isogeny;
use csidh_params::markers::Csidh512;
use csidh_params::{Marker, SETS, Set, Visitor, for_each_field};
use csidh_plan::{Batch, Factor, Leaf, Split};

/// The base curve of a set, and Vélu's results for a kernel of each odd degree.
struct Reference<F: Field> {
    degrees: &'static [Factor],
    curve: Curve<F>,
    /// A random point of odd order.
    point: Point<F>,
    kernels: BTreeMap<u32, Point<F>>,
    results: BTreeMap<u32, [Point<F>; 2]>,
}

impl<F: Field> Reference<F> {
    fn new(set: &'static Set) -> Self {
        let curve = Curve::from_coefficient(FieldElement::from_bytes(set.base).unwrap());
        let (mut kernels, mut stream) = (BTreeMap::new(), Stream::new("splits", &[]));
        let (mut missing, mut point) = (set.group.odd_degrees().to_vec(), Point::INFINITY);
        while !missing.is_empty() {
            [point, _] = stream.points(&curve);
            curve.remove_cofactor(&mut point, &set.group);
            let mut root = point;
            let found = set.group.odd_degrees().iter().filter(|degree| !missing.contains(degree));
            curve.remove_factors(&mut root, found);
            find_kernels(&curve, root, &missing, &mut kernels);
            missing.retain(|degree| !kernels.contains_key(&degree.prime));
        }
        Self { degrees: set.group.degrees, curve, point, kernels, results: BTreeMap::new() }
    }

    /// The codomain, as a pair of coordinates, and the image of the point.
    fn results(&self, degree: OneOf<'_>, split: Split, push_kernel: bool) -> [Point<F>; 2] {
        let kernel = &self.kernels[&degree.chosen().prime];
        let mut scratch = vec![FieldElement::ZERO; split.scratch()];
        let mut isogeny = Isogeny::new(&self.curve, kernel, degree, split, &mut scratch);
        assert!(!push_kernel || same(&isogeny.push(kernel), &Point::INFINITY), "{split:?}");
        let Curve { a, c } = isogeny.codomain();
        [Point { x: a, z: c }, isogeny.push(&self.point)]
    }

    /// Checks the split on each degree of the batch.
    fn check(&mut self, Leaf { batch, split }: Leaf, push_kernel: bool) {
        let candidates = &self.degrees[batch.range()];
        for (index, degree @ &Factor { prime, .. }) in (0..).zip(candidates) {
            if !self.results.contains_key(&prime) {
                let by_velu = self.results(OneOf::only(degree), Split::velu(prime), false);
                self.results.insert(prime, by_velu);
            }
            let found = self.results(OneOf::select(candidates, index), split, push_kernel);
            let agree = found.iter().zip(&self.results[&prime]).all(|(p, q)| same(p, q));
            assert!(agree, "degree {prime} of {batch:?} by {split:?}");
        }
    }
}

/// Finds the multiples of prime order of a point whose order divides the product of `degrees`.
fn find_kernels<F: Field>(
    curve: &Curve<F>,
    point: Point<F>,
    degrees: &[Factor],
    kernels: &mut BTreeMap<u32, Point<F>>,
) {
    if let [degree] = degrees {
        return kernels.extend((!bool::from(point.is_infinity())).then_some((degree.prime, point)));
    }
    let (low, high) = degrees.split_at(degrees.len() / 2);
    for (kept, removed) in [(low, high), (high, low)] {
        let mut multiple = point;
        curve.remove_factors(&mut multiple, removed);
        find_kernels(curve, multiple, kept, kernels);
    }
}

/// The batch reaches from 37 to 149, so its smallest degree fits anything from all giant steps of a
/// split to none. With 38 giant steps, one is infinity on the degree 37, and the later ones are (0 : 0).
#[test]
fn every_shape_of_split_gives_velus_isogeny() {
    struct Shapes(usize);
    impl Visitor for Shapes {
        fn visit<F: Field>(&mut self, set: &'static Set) {
            if !F::backend().is_supported() {
                return;
            }
            let batch = Batch { first: 10, size: 24, bound: 1 };
            let candidates = &set.group.degrees[batch.range()];
            assert_eq!([candidates[0].prime, candidates[23].prime], [37, 149]);
            let mut splits = vec![Split::velu(149), Split::new(2, 38, false, candidates)];
            for baby in 2..=18 {
                let shapes = (2..=37 / baby).flat_map(|giant| [(giant, false), (giant, true)]);
                splits.extend(
                    shapes.map(|(giant, paired)| Split::new(baby, giant, paired, candidates)),
                );
            }
            F::enter(|| {
                let mut reference = Reference::<F>::new(set);
                splits.into_iter().for_each(|split| reference.check(Leaf { batch, split }, true));
            });
            self.0 += 1;
        }
    }
    let mut fields = Shapes(0);
    Csidh512::for_each_field(&mut fields);
    assert!(fields.0 > 0);
}

/// A split's result does not depend on the backend, so the fastest runs those of every engine.
#[test]
#[ignore = "takes a minute"]
fn every_candidate_of_every_planned_split_gives_velus_isogeny() {
    struct Planned(usize);
    impl Visitor for Planned {
        fn visit<F: Field>(&mut self, set: &'static Set) {
            if F::backend() != set.engine().backend() {
                return;
            }
            let plans =
                set.key_spaces.iter().flat_map(|planned| planned.plans).chain([&set.unbounded]);
            let variants = plans.flat_map(|plan| plan.variants.iter().chain([plan]));
            let leaves = variants.flat_map(|plan| plan.leaves).filter(|leaf| !leaf.split.is_velu());
            let mut seen = BTreeSet::new();
            let is_new = |Leaf { batch, split }: &&Leaf| {
                seen.insert((batch.first, batch.size, split.baby, split.giant, split.paired))
            };
            F::enter(|| {
                let mut reference = Reference::<F>::new(set);
                leaves.filter(is_new).for_each(|&leaf| reference.check(leaf, false));
            });
            self.0 += 1;
        }
    }
    let mut sets = Planned(0);
    for_each_field(&mut sets);
    assert_eq!(sets.0, SETS.len());
}
