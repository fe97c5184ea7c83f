//! What √élu, optimal strategies and tuned bounds each contribute.

use csidh_plan::planner::{OwnedPlan, Planner};
use csidh_plan::{Codomain, Evaluator};

use crate::common::{self, Action, is_small};
use crate::count::{Tally, predicted};
use crate::published::{after_saving, simba_savings};
use crate::race::{Counted, race};
use crate::table::{Table, code, ratio, thousands};

/// The plan that an evaluator would follow on this key space if there were no √élu.
fn velu_alone(action: &Action<'_>, evaluator: Evaluator) -> OwnedPlan {
    Planner::velu_only(action.set.group, Codomain::Edwards).plan(&action.definition(), evaluator)
}

pub(crate) fn sqrt_velu() {
    let mut table = Table::new(
        "An action with √élu, as a ratio to one by Vélu's formulas alone:",
        3,
        "set | key space | evaluator | √élu from degree | laps | M+S | predicted M+S | time",
    );
    let cases = [
        ("csidh-512", "ctidh", Evaluator::Ctidh),
        ("csidh-512", "oayt", Evaluator::Oayt),
        ("csidh-512", "original", Evaluator::Vartime),
        ("csidh-1024", "ctidh", Evaluator::Ctidh),
        ("csidh-1792", "oayt", Evaluator::Oayt),
        ("csidh-2048", "ctidh", Evaluator::Ctidh),
    ];
    for (name, space, evaluator) in cases {
        let Some(set) = common::set(name) else { continue };
        let action = Action::on(set, space).by(evaluator);
        let plan = velu_alone(&action, evaluator);
        let pair = [action, action.following(plan.as_plan())];
        let laps = if is_small(set) { 32 } else { 6 };
        let [counted, timed] = [Counted::Yes, Counted::No].map(|counted| {
            race(&pair, laps, counted, |action, lap| action.run(&action.key(lap), lap))
        });

        let split = action.plan.leaves.iter().filter(|leaf| !leaf.split.is_velu());
        let from = split.map(|leaf| set.group.degrees[usize::from(leaf.batch.first)].prime).min();
        table.row([name, space, evaluator.name()].map(code).into_iter().chain([
            from.map_or("none".into(), |degree| degree.to_string()),
            laps.to_string(),
            counted[0].count_over(&counted[1]).to_string(),
            ratio(predicted(&pair[0]) / predicted(&pair[1])),
            timed[0].time_over(&timed[1]).to_string(),
        ]));
    }
}

pub(crate) fn simba() {
    let Some(set) = common::set("csidh-512") else { return };
    let mut table = Table::new(
        "`csidh-512` by Vélu's formulas alone: M+S in thousands, and as a ratio to SIMBA's:",
        2,
        "evaluator | key space | M+S | ratio | predicted ratio | published ratio",
    );
    let styles = [
        (Evaluator::McrSimba, Evaluator::Mcr),
        (Evaluator::OaytSimba, Evaluator::Oayt),
        (Evaluator::DummyFreeSimba, Evaluator::DummyFree),
    ];
    for (simba, optimal) in styles {
        // Each of these evaluators has a key space of the same name, which `bounds` selects.
        let cost = |evaluator: Evaluator, bounds: Evaluator| {
            let action = Action::on(set, bounds.name());
            let plan = velu_alone(&action, evaluator);
            let action = action.following(plan.as_plan());
            (Tally::of(&action).total(), predicted(&action))
        };
        let (base, predicted_base) = cost(simba, simba);
        let name = code(simba.name());
        let ones = ["1"; 3].map(String::from);
        table.row([name.clone(), name, thousands(base.value)].into_iter().chain(ones));

        let changes = [(simba, optimal), (optimal, simba), (optimal, optimal)];
        for ((evaluator, bounds), saving) in changes.into_iter().zip(simba_savings(optimal.name()))
        {
            let (counted, predicted) = cost(evaluator, bounds);
            table.row([
                code(evaluator.name()),
                code(bounds.name()),
                thousands(counted.value),
                counted.over(base).to_string(),
                ratio(predicted / predicted_base),
                ratio(after_saving(saving)),
            ]);
        }
    }
}
