//! `csidh speed`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use csidh_action::Operation;
use csidh_nike::hazmat::{Curve, Exponents};
use csidh_nike::rand_core::CryptoRng;
use csidh_nike::{AnySet, KeySpace, ParameterSet};
use csidh_plan::Evaluator;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::output::{print, print_json};
use crate::{names, os, progress};

const AFTER_HELP: &str = "\
Each action has a fresh key and starts from the curve that the last one reached. It does not
include validation.

Examples:
  csidh speed
  csidh speed --params all
  csidh speed --params csidh-1024 --keyspace all --evaluator all --json";

const ALL: &str = "all";

/// Without `--runs`, an operation is timed this long, and at least [`FEWEST_RUNS`] times.
const BUDGET: Duration = Duration::from_millis(400);
const FEWEST_RUNS: usize = 3;

/// The field operations in one timed run: enough to dwarf the cost of reading the clock.
const REPEATS: u32 = 4096;

/// Time field operations, validation and the action on this machine
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Speed {
    /// A parameter set, or all but the toys [default: csidh-512]
    #[arg(long, value_name = "SET")]
    #[arg(value_parser = PossibleValuesParser::new(names::set_names().chain([ALL])))]
    params: Option<String>,
    /// A key space, or all [default: the one named like the evaluator, else the first that it runs]
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// An evaluator, or all [default: the key space's first]
    #[arg(long, value_name = "E")]
    #[arg(value_parser = PossibleValuesParser::new(names::evaluator_names().chain([ALL])))]
    evaluator: Option<String>,
    /// Time each operation N times [default: as often as fits in 0.4 s, at least 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A key space and an evaluator that runs it.
type Subject = (KeySpace<AnySet>, &'static str);

#[derive(Serialize)]
struct Timing {
    params: &'static str,
    keyspace: &'static str,
    evaluator: &'static str,
    backend: &'static str,
    operation: &'static str,
    median_ns: f64,
    max_ns: f64,
}

impl Speed {
    pub(crate) fn run(self) -> Result {
        let sets = self.subjects_by_set()?;
        let bar = progress::bar(sets.iter().map(|subjects| subjects.len() as u64 + 3).sum());
        let mut bench = Bench { runs: self.runs, bar, timings: Vec::new() };
        let rng = &mut os::rng()?;
        for subjects in &sets {
            bench.time_set(subjects, rng)?;
        }
        bench.bar.finish_and_clear();
        if self.json { print_json(&bench.timings) } else { print(table(&bench.timings)) }
    }

    fn subjects_by_set(&self) -> Result<Vec<Vec<Subject>>> {
        if self.params.as_deref() != Some(ALL) {
            let set = self.params.as_deref().map(AnySet::from_name).transpose()?;
            return Ok(vec![self.subjects(names::set_or(set, "csidh-512")?)?]);
        }
        // A set that lacks the named key space or evaluator is left out.
        let sets = AnySet::all().filter(|set| !set.is_toy());
        let found: Vec<_> = sets.filter_map(|set| self.subjects(set).ok()).collect();
        if found.is_empty() {
            let message = "no set has that key space and evaluator; see `csidh list`";
            return Err(Failure::Usage(message.into()));
        }
        Ok(found)
    }

    /// Lists the pairs of key space and evaluator to time in one set. The list is never empty.
    fn subjects(&self, set: AnySet) -> Result<Vec<Subject>> {
        let (name, evaluator) = (self.keyspace.as_deref(), self.evaluator.as_deref());
        let named = evaluator.filter(|&name| name != ALL);
        let first = names::key_space(set, name.filter(|&name| name != ALL), named)?;
        names::check_evaluator(first, named)?;
        let spaces = set.key_spaces().filter(|&space| name == Some(ALL) || space == first);
        let subjects = spaces.flat_map(|space| {
            let wanted = space.evaluators().filter(|&name| named.is_none_or(|only| only == name));
            wanted.take(if evaluator.is_some() { usize::MAX } else { 1 }).map(move |e| (space, e))
        });
        Ok(subjects.collect())
    }
}

struct Bench {
    runs: Option<u32>,
    bar: ProgressBar,
    timings: Vec<Timing>,
}

impl Bench {
    /// Times the subjects of one set. Field operations and validation do not depend on the subject,
    /// so they are timed once and recorded under the first.
    fn time_set(&mut self, subjects: &[Subject], rng: &mut impl CryptoRng) -> Result {
        let set = subjects[0].0.set();
        let internals = names::internals(set);
        for (name, operation) in [("mul", Operation::Mul(1)), ("sqr", Operation::Square(1))] {
            self.record(subjects[0], name, || {
                Ok(timed(|| internals.repeat(operation, REPEATS)).1 / f64::from(REPEATS))
            })?;
        }

        let validation = self.timings.len();
        let mut curve = Curve::base(set);
        for &(space, evaluator) in subjects {
            self.record((space, evaluator), "action", || {
                let mut seed = [0; 32];
                rng.fill_bytes(&mut seed);
                let exponents = Exponents::from_seed(space, &seed).with_evaluator(evaluator)?;
                let (image, time) = timed(|| curve.act_with_rng(&exponents, rng));
                curve = image?;
                Ok(time)
            })?;
        }

        self.record(subjects[0], "validate", || {
            let (verdict, time) = timed(|| Curve::from_bytes(set, curve.as_bytes()));
            Ok(verdict.map(|_| time)?)
        })?;
        self.timings[validation..].rotate_right(1);
        Ok(())
    }

    /// Calls `run` repeatedly and records the median and the maximum of the times that it returns,
    /// which are in nanoseconds.
    fn record(
        &mut self,
        (space, evaluator): Subject,
        operation: &'static str,
        mut run: impl FnMut() -> Result<f64>,
    ) -> Result {
        let (params, keyspace) = (space.set().name(), space.name());
        self.bar.set_message(format!("{params} {keyspace} {evaluator}: {operation}"));
        self.bar.force_draw();
        let (start, mut times) = (Instant::now(), Vec::new());
        while match self.runs {
            Some(runs) => times.len() < runs as usize,
            None => times.len() < FEWEST_RUNS || start.elapsed() < BUDGET,
        } {
            times.push(run()?);
        }
        times.sort_by(f64::total_cmp);
        let [median_ns, max_ns] =
            [times.len() / 2, times.len() - 1].map(|at| (times[at] * 100.0).round() / 100.0);
        let set = names::internals(space.set());
        let is_study = Evaluator::from_name(evaluator).is_some_and(Evaluator::is_study);
        let on_integers = is_study && operation == "action";
        let backend =
            if on_integers { set.integer_engine() } else { set.engine() }.backend().name();
        let timing = Timing { params, keyspace, evaluator, backend, operation, median_ns, max_ns };
        self.timings.push(timing);
        self.bar.inc(1);
        Ok(())
    }
}

/// The result of some work, and the nanoseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e9)
}

fn table(timings: &[Timing]) -> String {
    let backends = Vec::from_iter(BTreeSet::from_iter(timings.iter().map(|timing| timing.backend)));
    let mut table = format!("backend: {}\n", backends.join(", "));
    let mut row = |[set, operation, space, evaluator, median, max]: [&str; 6]| {
        let names = format_args!("{set:<10}  {operation:<9}  {space:<16}  {evaluator:<19}");
        writeln!(table, "{names}  {median:>9}  {max:>9}").expect("a string takes any text");
    };
    row(["set", "operation", "key space", "evaluator", "median", "slowest"]);
    for timing in timings {
        let is_action = timing.operation == "action";
        let [space, evaluator] =
            if is_action { [timing.keyspace, timing.evaluator] } else { [""; 2] };
        let [median, max] = [timing.median_ns, timing.max_ns].map(with_unit);
        row([timing.params, timing.operation, space, evaluator, &median, &max]);
    }
    table
}

fn with_unit(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e4 => format!("{nanoseconds:.1} ns"),
        ..1e6 => format!("{:.1} us", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}
