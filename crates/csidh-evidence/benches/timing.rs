//! A timing test after Reparaz, Balasch and Verbauwhede, *Dude, is my code constant time?*
//!
//! Secrets of two classes, fixed and random, are timed in random order, and Welch's t-test compares
//! their times. Each action gets fresh randomness for its points. Otherwise a fixed key would
//! repeat the same sequence of steps, and would differ from random keys although nothing leaks.
//!
//! `cargo bench -p csidh-evidence --bench timing [-- SECONDS [SET]]` times each row for `SECONDS`.
//! `CSIDH_BACKEND` may name a backend.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use csidh_evidence::statistics::{WELCH_LIMIT, mean, welch};
use csidh_evidence::{Seeded, keys};
use csidh_fp::rows::{set_products, set_squares};
use csidh_fp::{Backend, Encoding, Field, FieldElement};
use csidh_params::{SETS, Set, Visitor, for_each_field};
use csidh_plan::Evaluator;

/// Interrupts add slow outliers, so the test is repeated on the samples below each of these
/// quantiles.
const QUANTILES: [f64; 5] = [1.0, 0.99, 0.9, 0.75, 0.5];

/// Operations that are too quick for the clock are repeated this many times in each sample.
const REPEATS: usize = 16;

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this program too, but without `--bench`.
    let (flags, arguments): (Vec<_>, Vec<_>) = std::env::args().partition(|a| a == "--bench");
    if flags.is_empty() {
        return ExitCode::SUCCESS;
    }
    let seconds = arguments.get(1).map_or(Ok(30), |seconds| seconds.parse());
    let name = arguments.get(2).map_or("csidh-512", String::as_str);
    let (Ok(seconds), Some(set)) = (seconds, SETS.iter().find(|set| set.name == name && !set.toy))
    else {
        eprintln!("usage: timing [SECONDS [SET]], where SET is not a toy");
        return ExitCode::from(2);
    };
    if let Ok(name) = std::env::var("CSIDH_BACKEND") {
        Backend::from_name(&name)
            .and_then(Backend::force)
            .expect("this processor runs that backend");
    }
    let (space, plans) = (&set.key_spaces[0].space, set.key_spaces[0].plans);
    let vartime = plans.iter().find(|plan| plan.evaluator == Evaluator::Vartime).unwrap();
    let (idle, extreme) = (keys::idle(set, space), keys::largest_backwards(set, space));
    println!(
        "{name}/{} on {}; a leak is |t| > {WELCH_LIMIT}",
        space.name,
        set.engine().backend().name()
    );

    let rng = Seeded::new(&format!("{:?}", SystemTime::now()));
    let mut bench = Bench { rng, limit: Duration::from_secs(seconds) };
    let mut as_expected = true;
    for (plan, kind, fixed) in [
        (&plans[0], "idle", &idle),
        (&plans[0], "extreme", &extreme),
        (vartime, "extreme", &extreme),
    ] {
        let title = format!("{}: {kind} key, random keys", plan.evaluator.name());
        let prepare = |is_fixed, rng: &mut Seeded| {
            let random = keys::random(set, space, rng);
            (set.base.to_vec(), if is_fixed { fixed } else { &random }.clone(), rng.bytes::<32>())
        };
        let leaks = bench.leaks(&title, prepare, |(curve, key, fresh)| {
            set.act(plan, curve, key, fresh);
        });
        as_expected &= leaks != plan.evaluator.is_constant_time();
    }

    let mut key = idle.clone();
    let prepare =
        |is_fixed: bool, rng: &mut Seeded| rng.bytes().map(|byte| byte * u8::from(!is_fixed));
    as_expected &= !bench.leaks("sampler: zero seed, random seeds", prepare, |seed| {
        (0..REPEATS).for_each(|_| csidh_action::sample(name, space, black_box(seed), &mut key));
    });
    let mut field_routines = FieldRoutines { bench, set: name, as_expected: true };
    for_each_field(&mut field_routines);
    if as_expected && field_routines.as_expected { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Times one set's field arithmetic on zero and on the largest operands, against random operands.
struct FieldRoutines<'a> {
    bench: Bench,
    set: &'a str,
    as_expected: bool,
}

impl Visitor for FieldRoutines<'_> {
    fn visit<F: Field>(&mut self, set: &'static Set) {
        if set.name != self.set || F::backend() != set.engine().backend() {
            return;
        }
        let filled = |limb: u64, top: u64| {
            let mut value = F::ZERO;
            value.as_mut()[..F::FORMAT.limbs].fill(limb);
            value.as_mut()[F::FORMAT.limbs - 1] = top;
            FieldElement::<F>::new(value)
        };
        let extreme = match F::FORMAT.encoding {
            Encoding::Reduced => -FieldElement::<F>::ONE,
            Encoding::Doubles { limb_bound, top_bound, .. } => {
                filled((limb_bound as f64).to_bits(), (top_bound as f64).to_bits())
            }
            Encoding::Unsigned { limb_bound, top_bound } => filled(limb_bound, top_bound),
        };
        for (kind, fixed) in [("zero", FieldElement::ZERO), ("extreme", extreme)] {
            let prepare = |is_fixed, rng: &mut Seeded| {
                let random = FieldElement::<F>::random(&mut || u64::from_le_bytes(rng.bytes()));
                if is_fixed { fixed } else { random }
            };
            // A row of seven products uses the field routines with four, two and one ways.
            let row = &mut [FieldElement::<F>::ZERO; 7];
            let title = format!("field routines: {kind} operands, random ones");
            self.as_expected &= !self.bench.leaks(&title, prepare, |x| {
                F::enter(|| {
                    for _ in 0..REPEATS {
                        let sum = black_box(&*x + &*x);
                        set_products(black_box(&mut row[..]), |_| x, |_| &sum);
                        set_squares(black_box(&mut row[..]), |_| x);
                    }
                });
            });
        }
    }
}

struct Bench {
    rng: Seeded,
    limit: Duration,
}

impl Bench {
    /// Times `work` on fixed and on random inputs until the time limit. Prints the largest |t|, and
    /// returns whether it indicates a leak.
    fn leaks<T>(
        &mut self,
        title: &str,
        prepare: impl Fn(bool, &mut Seeded) -> T,
        mut work: impl FnMut(&mut T),
    ) -> bool {
        let (mut times, begun) = ([Vec::new(), Vec::new()], Instant::now());
        while begun.elapsed() < self.limit || times.iter().any(|class| class.len() < 30) {
            // Prepare 16 inputs ahead, so that the work of preparing one does not affect
            // its timing.
            let classes = self.rng.bytes::<16>().map(|byte| byte & 1 == 1);
            for (is_fixed, mut input) in classes.map(|class| (class, prepare(class, &mut self.rng)))
            {
                let start = Instant::now();
                work(black_box(&mut input));
                times[usize::from(is_fixed)].push(start.elapsed().as_secs_f64());
            }
        }
        let (t, [random, fixed]) = (largest_t(&times), &times);
        let (samples, ratio) = (random.len() + fixed.len(), mean(fixed) / mean(random));
        let verdict = if t > WELCH_LIMIT { "LEAK" } else { "ok" };
        println!("{verdict:4} {title:36} {samples:6} samples, ratio {ratio:.3}, |t| = {t:.1}");
        t > WELCH_LIMIT
    }
}

fn largest_t(times: &[Vec<f64>; 2]) -> f64 {
    let mut all = times.concat();
    all.sort_by(f64::total_cmp);
    let below = |quantile: f64| {
        let limit = all[((all.len() - 1) as f64 * quantile) as usize];
        let crop = |class: &Vec<f64>| class.iter().copied().filter(|&time| time <= limit).collect();
        let [a, b]: [Vec<f64>; 2] = times.each_ref().map(crop);
        // Too few samples give no reliable estimate of the variance.
        if a.len().min(b.len()) < 20 { 0.0 } else { welch(&a, &b) }
    };
    QUANTILES.into_iter().map(below).fold(0.0, f64::max)
}
