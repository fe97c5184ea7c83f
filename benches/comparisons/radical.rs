//! Compares actions with and without radical walks, after Heo, Kim and Hong.

use csidh_params::Set;
use csidh_plan::Evaluator;

use crate::common::{self, Action};
use crate::count::predicted_time;
use crate::published::{RADICAL_SAVINGS, after_saving};
use crate::race::{Counted, Laps, laps_for, race};
use crate::table::{Table, code};

const SPACES: [&str; 4] = ["crads2", "crads3", "crads5", "crads7"];

pub(crate) fn section() {
    let sets = || {
        RADICAL_SAVINGS.into_iter().filter_map(|(name, paper)| Some((common::set(name)?, paper)))
    };
    let columns = format!("set | measure | {}", SPACES.map(code).join(" | "));

    let caption = "`radical-vartime` on the largest exponents, as a ratio to `vartime` on `odd`:";
    let mut table = Table::new(caption, 2, &columns);
    for (set, savings) in sets() {
        let actions = contenders(set, Evaluator::Vartime, Evaluator::RadicalVartime);
        measure(&mut table, &actions, laps_for(set, 64));
        row(
            &mut table,
            "",
            "published time",
            savings.map(|saving| format!("{:.2}", after_saving(saving))),
        );
    }
    drop(table);

    let mut table = Table::new("`radical`, as a ratio to `oayt` on `odd`:", 2, &columns);
    for (set, _) in sets() {
        let actions = contenders(set, Evaluator::Oayt, Evaluator::Radical);
        measure(&mut table, &actions, laps_for(set, 32));
        let odd = predicted_time(&actions[0]);
        let predicted =
            actions[1..].iter().map(|action| format!("{:.2}", predicted_time(action) / odd));
        row(&mut table, "", "predicted time", predicted);
    }
}

fn contenders(set: &'static Set, odd: Evaluator, radical: Evaluator) -> Vec<Action<'static>> {
    let others = SPACES.map(|space| Action::on(set, space).by(radical));
    [Action::on(set, "odd").by(odd)].into_iter().chain(others).collect()
}

/// Adds the rows for time and for M + S. These actions are too slow to run twice, so one run gives
/// both.
fn measure(table: &mut Table, actions: &[Action<'_>], laps: u32) {
    let set = actions[0].set;
    let records =
        race(actions, laps, Counted::Yes, |action, lap| action.run(&action.largest_key(), lap));
    let cells = |over: fn(&Laps, &Laps) -> _| -> Vec<String> {
        records[1..].iter().map(|record| format!("{:.2}", over(record, &records[0]))).collect()
    };
    row(table, &code(set.name), &format!("time, {laps} laps"), cells(Laps::time_over));
    row(table, "", "M+S", cells(Laps::count_over));
}

fn row(table: &mut Table, set: &str, measure: &str, cells: impl IntoIterator<Item = String>) {
    table.row([set.into(), measure.into()].into_iter().chain(cells));
}
