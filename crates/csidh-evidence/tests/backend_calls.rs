//! Counts the calls of the backends during an action. They must go to the backend that was named,
//! and be as many as its planner has priced.

use csidh_evidence::{Seeded, keys};
use csidh_fp::{Backend, tally};
use csidh_params::markers::{Csidh512, Csidh1024, Csidh2048};
use csidh_params::{Marker, Set};
use csidh_plan::planner::{Definition, Planner, Prices, Weights};

/// The mean calls on one, two and four elements that each backend gets during the default action.
fn mean_calls(set: &Set, keys: u32) -> [[f64; 3]; Backend::ALL.len()] {
    let (planned, rng) = (&set.key_spaces[0], &mut Seeded::new(set.name));
    _ = Backend::ALL.map(tally::take);
    for _ in 0..keys {
        let key = keys::random(set, &planned.space, rng);
        set.act(&planned.plans[0], &mut set.base.to_vec(), &key, &[]);
    }
    Backend::ALL.map(|backend| tally::take(backend).map(|calls| calls as f64 / f64::from(keys)))
}

/// The choice of backend and the counts are global, so this file has one test.
#[test]
fn an_action_runs_on_the_named_backend_at_the_planned_price() {
    for backend in Backend::ALL.into_iter().filter(|backend| backend.is_supported()) {
        backend.force().unwrap();
        for (set, keys) in [(Csidh512::SET, 8), (Csidh1024::SET, 8), (Csidh2048::SET, 1)] {
            let calls = mean_calls(set, keys);
            let own = calls[backend as usize];
            // A vector backend leaves a few conversions to integer limbs.
            let share = own.iter().sum::<f64>() / calls.as_flattened().iter().sum::<f64>();
            assert!(share > 0.99, "{} has {share} of the calls on {}", backend.name(), set.name);

            let prices = match backend {
                Backend::Portable | Backend::Assembly => continue,
                Backend::Fma => Prices::Fma,
                Backend::Ifma | Backend::IfmaTwin => Prices::Ifma,
            };
            // With these weights, the planner adds up the prices of the calls by their ways alone.
            let wide_calls = prices.weights(set.group.bits).wide_calls;
            let weights = Weights { wide_calls, ..Weights::COUNT };
            let planned = &set.key_spaces[0];
            let (space, plan) =
                (Definition::from(&planned.space), set.engine().variant(&planned.plans[0]));
            let predicted = Planner::at(prices, set.group).predict(&space, plan, &weights).total;
            let [two, four] = wide_calls.unwrap_or([f64::INFINITY; 2]);
            let counted: f64 = own
                .iter()
                .zip([1.0, two, four])
                .filter(|(calls, _)| **calls > 0.0)
                .map(|(calls, price)| calls * price)
                .sum();
            println!(
                "{} on {}: {counted:.0} counted, {predicted:.0} priced",
                set.name,
                backend.name()
            );
            // One action may need a round more than the mean.
            let tolerance = if keys > 1 { 0.05 } else { 0.2 };
            assert!(
                (counted / predicted - 1.0).abs() < tolerance,
                "{} on {}",
                set.name,
                backend.name()
            );
        }
    }
}
