//! Compares sets on the surface with `csidh-512` on the floor, and each set's default key space
//! with the published ones.

use csidh_params::Set;
use csidh_plan::{Evaluator, Level};

use crate::common::{self, Action, curves};
use crate::count::predicted_time;
use crate::published::{CSURF_CYCLES, CSURF_VALIDATION_CYCLES};
use crate::race::{Counted, laps_for, race, race_actions};
use crate::table::{Table, code, ratio};

pub(crate) fn csurf() {
    if common::set("csidh-512").is_some() {
        csurf_actions();
        csurf_validation();
    }
}

fn csurf_actions() {
    const LAPS: [u32; 2] = [160, 24];
    let (defaults, cycles): (Vec<_>, Vec<_>) = CSURF_CYCLES
        .into_iter()
        .filter_map(|(set, space, cycles)| Some((Action::on(common::set(set)?, space), cycles)))
        .unzip();
    let vartime: Vec<_> = defaults.iter().map(|action| action.by(Evaluator::Vartime)).collect();
    let (variable, constant) = (race_actions(&vartime, LAPS[0]), race_actions(&defaults, LAPS[1]));

    let mut table = Table::new(
        &format!(
            "The time of an action, as a ratio to `csidh-512`/`original` ({} and {} laps):",
            LAPS[0], LAPS[1]
        ),
        2,
        "set | key space | `vartime` | published | constant time",
    );
    for (i, action) in defaults.iter().enumerate().skip(1) {
        table.row([
            code(action.set.name),
            code(action.space()),
            variable[i].time_over(&variable[0]).to_string(),
            ratio(cycles[i] / cycles[0]),
            constant[i].time_over(&constant[0]).to_string(),
        ]);
    }
}

fn csurf_validation() {
    const LAPS: u32 = 256;
    let contender = |(name, cycles)| {
        let set = common::set(name)?;
        Some((set, curves(set).take(LAPS as usize).collect::<Vec<_>>(), cycles))
    };
    let contenders: Vec<_> = CSURF_VALIDATION_CYCLES.into_iter().filter_map(contender).collect();
    let laps = race(&contenders, LAPS, Counted::No, |(set, curves, _), lap| {
        set.engine().validate(&curves[lap as usize])
    });

    let caption = format!("The time of a validation, as a ratio to `csidh-512` ({LAPS} laps):");
    let mut table = Table::new(&caption, 1, "set | time | published");
    for ((set, _, cycles), record) in contenders.iter().zip(&laps).skip(1) {
        let time = record.time_over(&laps[0]).to_string();
        table.row([code(set.name), time, ratio(cycles / contenders[0].2)]);
    }
}

pub(crate) fn defaults() {
    let mut table = Table::new(
        "The time of a set's default, as a ratio to other key spaces in constant time:",
        3,
        "set | default (key bits) | against (key bits) | laps",
    );
    for set in common::sets() {
        let actions: Vec<_> = Action::defaults(set).take(1).chain(rivals(set)).collect();
        let laps = laps_for(set, 32);
        let records = race_actions(&actions, laps);
        let name = |action: &Action<'_>| {
            let other_set = (action.set.name != set.name).then(|| code(action.set.name) + "/");
            let bits = action.planned.space.bits;
            format!("{}`{}` ({bits:.0})", other_set.unwrap_or_default(), action.space())
        };
        let against =
            |(rival, record)| format!("{:.2} of {}", records[0].time_over(record), name(rival));
        let ratios: Vec<_> = actions.iter().zip(&records).skip(1).map(against).collect();
        table.row([code(set.name), name(&actions[0]), ratios.join("<br>"), laps.to_string()]);
    }
}

/// Chooses the key spaces to compare a set's default with. On the surface these are all published
/// ones. On the floor it is the one predicted to be fastest among those about as large as the default.
fn rivals(set: &'static Set) -> Vec<Action<'static>> {
    let published =
        Action::defaults(set).skip(1).filter(|action| !action.space().starts_with("tuned"));
    if set.group.level == Level::Floor {
        let size = set.key_spaces[0].space.bits;
        let as_large = published.filter(|action| action.planned.space.bits > size - 5.0);
        return as_large.min_by_key(|action| predicted_time(action) as u64).into_iter().collect();
    }
    let floor = common::set("csidh-512").filter(|_| set.name == "csurf-512");
    let floor = floor
        .into_iter()
        .flat_map(|set| ["ctidh", "tuned-256"].map(|space| Action::on(set, space)));
    published.chain(floor).collect()
}
