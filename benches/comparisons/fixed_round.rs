//! The fixed rounds of Jalali et al.: what they cost, and how many a key needs.

use csidh_action::Task;
use csidh_action::study::fixed_round;
use csidh_fp::FieldElement;
use csidh_params::Marker;
use csidh_params::markers::Csidh512;
use csidh_plan::{Evaluator, Plan, Schedule};

use crate::common::{self, Action, base_curve, stream};
use crate::count::{Tally, count, prediction_cell};
use crate::published::FIXED_ROUND_CYCLES;
use crate::statistics::Estimate;
use crate::table::{Table, code};

pub(crate) fn section() {
    let Some(set) = common::set(Csidh512::SET.name) else { return };
    let original = Action::on(set, "original");
    costs(original);
    rounds(original);
}

fn costs(original: Action<'static>) {
    let mut table = Table::new(
        "`csidh-512`/`original`, in thousands of operations, and as a ratio to `vartime`:",
        1,
        "evaluator | runs | M | S | a | M+S | predicted | ratio | published ratio of cycles",
    );
    let vartime = Tally::of(&original.by(Evaluator::Vartime)).total();
    let [baseline, uniform, full] = FIXED_ROUND_CYCLES;
    // With full-length ladders, every key takes the same operations.
    let cases = [(Evaluator::FixedRoundVartime, 12, uniform), (Evaluator::FixedRound, 2, full)];
    for (evaluator, runs, cycles) in cases {
        let action = original.by(evaluator);
        let tally = Tally((0..runs).map(|number| count(&action, number)).collect());
        table.row([code(evaluator.name())].into_iter().chain(tally.cells(0)).chain([
            prediction_cell(&action, &tally),
            format!("{:.1}", tally.total().over(vartime)),
            format!("{:.1}", cycles / baseline),
        ]));
    }
}

fn rounds(original: Action<'static>) {
    let action = original.by(Evaluator::FixedRoundVartime);
    let Schedule::Fixed { rounds: planned } = action.plan.schedule else { unreachable!() };
    // An unfinished walk repeats the planned rounds, so a plan of one round stops as soon as the
    // key has no steps left.
    let eager = Plan { schedule: Schedule::Fixed { rounds: 1 }, ..action.plan };
    let (group, base) = (&action.set.group, base_curve::<<Csidh512 as Marker>::Field>(action.set));

    let mut table = Table::new(
        &format!("The rounds that a key needs, of the {planned} that are planned:"),
        1,
        "keys | runs | fewest | median | mean | 90% | most",
    );
    let mut row = |keys: &str, runs: u32, key: &dyn Fn(u32) -> Vec<i16>| {
        let run = |number| {
            let (exponents, randomness) = (&key(number), &mut stream(number));
            let scratch = &mut vec![FieldElement::ZERO; eager.scratch];
            fixed_round(Task { group, plan: &eager, exponents, randomness, scratch }, &base).1
        };
        let mut needed: Vec<u32> = (0..runs).map(run).collect();
        needed.sort_unstable();
        let at = |percent: usize| needed[(needed.len() - 1) * percent / 100].to_string();
        let mean = format!("{:.1}", Estimate::mean(needed.iter().copied().map(f64::from)));
        table.row([keys.into(), runs.to_string(), at(0), at(50), mean, at(90), at(100)]);
    };
    row("uniform", 128, &|number| action.key(number));
    row("every exponent at its bound", 32, &|_| action.largest_key());
}
