//! Counts the field operations of the evaluators and of validation, beside the published counts.

use csidh_fp::count::{Counts, measure};
use csidh_plan::Evaluator;

use crate::common::{self, Action, curves, is_small};
use crate::count::{Tally, prediction_cell};
use crate::published::{self, Published};
use crate::table::{Table, code};

const COUNTED: &str = "runs | M | S | a | M+S";
const PUBLISHED: &str = "published | its M, S, a | source";

pub(crate) fn counts() {
    let columns = format!("set | key space | evaluator | {COUNTED} | predicted | {PUBLISHED}");
    let mut table = Table::new("One action, in thousands of operations:", 3, &columns);
    for action in common::sets().into_iter().flat_map(Action::all).filter(is_listed) {
        let tally = Tally::of(&action);
        let names = [action.set.name, action.space(), action.evaluator()].map(code);
        let prediction = [prediction_cell(&action, &tally)];
        let published = Published::cells(published_for(&action));
        table.row([&names[..], &tally.cells(0), &prediction, &published].concat());
    }
}

fn published_for(action: &Action<'_>) -> Option<Published> {
    published::action(action.set.name, action.space(), action.evaluator())
}

/// Whether the table has a row for this action. It lists each set's default, each action with a
/// published figure, and an example of each remaining evaluator. `full-torsion` and the fixed-round
/// evaluators have their own sections.
fn is_listed(action: &Action<'_>) -> bool {
    let set = action.set;
    let is_default = action.space() == set.key_spaces[0].space.name
        && action.plan.evaluator == action.planned.plans[0].evaluator;
    let is_example = matches!(
        (set.name, action.space(), action.plan.evaluator),
        ("csidh-512", "original", Evaluator::Oayt)
            | ("csidh-1792", "oayt", Evaluator::Oayt)
            | ("csurf-512", "csurf-50a", _)
            | ("crads-512", "crads7", Evaluator::Radical | Evaluator::RadicalVartime)
            | ("heo-512", "original", Evaluator::TwoTorsionVartime)
    );
    is_default || is_example || published_for(action).is_some()
}

pub(crate) fn validation() {
    let columns = format!("set | {COUNTED} | {PUBLISHED}");
    let mut table = Table::new("One validation, in thousands of operations:", 1, &columns);
    for set in common::sets() {
        let validate = |curve: Vec<u8>| {
            measure(|| set.integer_engine().validate(&curve).expect("the curve is valid"))
        };
        let runs = if is_small(set) { 256 } else { 16 };
        let tally = Tally(curves(set).take(runs).map(validate).collect());
        let published = Published::cells(published::validation(set.name));
        table.row([&[code(set.name)][..], &tally.cells(1), &published].concat());
    }
}

pub(crate) fn full_torsion() {
    let Some(set) = common::set("csidh-1792") else { return };
    let action = Action::on(set, "oayt").by(Evaluator::FullTorsion);
    let search =
        |curve: &[u8]| set.study.unwrap().find_full_torsion_vartime(curve).expect("a u exists");

    let u = search(set.base);
    let act = |number| {
        let (key, mut curve) = (action.key(number), set.base.to_vec());
        measure(|| set.study.unwrap().act_full_torsion(&action.plan, &mut curve, u, &key))
    };
    let actions = Tally([0, 1].map(act).into());
    let fixed = actions.0[0];
    assert_eq!(fixed, actions.0[1], "every key takes the same operations");

    let searches = curves(set).take(32).map(|curve| measure(|| _ = search(&curve)));
    let searches = Tally(searches.collect());
    let with_action = |search: &Counts| Counts {
        mul: search.mul + fixed.mul,
        sqr: search.sqr + fixed.sqr,
        add: search.add + fixed.add,
    };
    let both = Tally(searches.0.iter().map(with_action).collect());

    let columns = format!("work | {COUNTED} | predicted | {PUBLISHED}");
    let mut table = Table::new("`csidh-1792`, in thousands of operations:", 1, &columns);
    let rows = [
        ("the action, given u", &actions, prediction_cell(&action, &actions)),
        ("the search for u", &searches, String::new()),
        ("both", &both, String::new()),
    ];
    for ((work, tally, prediction), published) in rows.into_iter().zip(published::FULL_TORSION) {
        let published = Published::cells(Some(published));
        table.row([&[work.into()][..], &tally.cells(0), &[prediction], &published].concat());
    }
}
