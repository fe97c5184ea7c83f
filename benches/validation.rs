//! Times the validation of a valid public curve. The benchmarks are named `validation/SET`.

mod common;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::SamplingMode;

fn main() {
    let criterion = &mut common::criterion(Duration::from_secs(1));
    let mut group = criterion.benchmark_group("validation");
    group.sampling_mode(SamplingMode::Flat);
    for set in common::sets() {
        let curve = LazyCell::new(|| common::curves(set).next().expect("the list has no end"));
        group.bench_function(set.name, |bencher| {
            let curve = &*curve;
            bencher.iter(|| set.engine().validate(curve).expect("an action gives a valid curve"));
        });
    }
}
