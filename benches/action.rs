//! Times every evaluator on every key space, without validation. The benchmarks are named
//! `action/SET/KEYSPACE/EVALUATOR`.

mod common;

use std::time::Duration;

use common::Action;
use criterion::{BatchSize, BenchmarkId, SamplingMode};

fn main() {
    let criterion = &mut common::criterion(Duration::from_secs(1));
    for set in common::sets() {
        let mut group = criterion.benchmark_group(format!("action/{}", set.name));
        group.sampling_mode(SamplingMode::Flat);
        for action in Action::all(set) {
            let mut number = 0;
            let mut next_key = || {
                number += 1;
                (action.key(number), number)
            };
            group.bench_function(BenchmarkId::new(action.space(), action.evaluator()), |bencher| {
                let run = |(key, number): (Vec<i16>, u32)| action.run(&key, number);
                bencher.iter_batched(&mut next_key, run, BatchSize::PerIteration);
            });
        }
    }
}
