//! Times one isogeny, with its codomain and the images of two points. The benchmarks are
//! named `isogeny/SET/FORMULAS/DEGREE`.

mod common;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use csidh_curve::OneOf;
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::Isogeny;
use csidh_params::{Set, Visitor, for_each_set};
use csidh_plan::Split;

struct Isogenies<'a>(&'a mut Criterion);

impl Visitor for Isogenies<'_> {
    fn visit<F: Field>(&mut self, set: &'static Set) {
        if common::set(set.name).is_none() {
            return;
        }
        let mut group = self.0.benchmark_group(format!("isogeny/{}", set.name));
        let curve = common::base_curve::<F>(set);
        // This plan has a leaf for each odd degree, with the split that the planner chose for it.
        let leaves = set.unbounded.leaves;
        for quarter in 0..=4 {
            let leaf = leaves[(leaves.len() - 1) * quarter / 4];
            let degree = &set.group.degrees[usize::from(leaf.batch.first)];
            let (kernel, point) = common::kernel_and_point(set, degree);
            let sqrt_velu = (!leaf.split.is_velu()).then_some(("sqrt-velu", leaf.split));
            for (formulas, split) in
                [("velu", Split::velu(degree.prime))].into_iter().chain(sqrt_velu)
            {
                let mut scratch = vec![FieldElement::ZERO; split.scratch()];
                group.bench_function(BenchmarkId::new(formulas, degree.prime), |bencher| {
                    bencher.iter(|| {
                        let (kernel, degree) = (black_box(&kernel), OneOf::only(degree));
                        let mut isogeny = Isogeny::new(&curve, kernel, degree, split, &mut scratch);
                        let images = [&point; 2].map(|point| isogeny.push(black_box(point)));
                        (isogeny.codomain(), images)
                    });
                });
            }
        }
    }
}

fn main() {
    let criterion = &mut common::criterion(Duration::from_millis(200));
    for_each_set(&mut Isogenies(criterion));
}
