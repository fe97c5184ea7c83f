//! Compares times on a machine whose speed varies.
//!
//! In each lap the contenders run at once, on threads that are pinned to one core. The scheduler
//! alternates them every few milliseconds, so a slow spell hits all alike even when an action takes
//! seconds, and each is charged the CPU time of its own thread.

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;

use cpu_time::ThreadTime;
use csidh_fp::count::{Counts, measure};
use csidh_params::Set;

use crate::common::Action;
use crate::count::total;
use crate::statistics::Estimate;

/// Whether a race also counts field operations, which adds a few instructions to each.
#[derive(Clone, Copy)]
pub(crate) enum Counted {
    Yes,
    No,
}

/// What one contender spent in each lap.
#[derive(Default)]
pub(crate) struct Laps {
    seconds: Vec<f64>,
    /// M + S in each lap. It is zero unless the race was [`Counted::Yes`].
    counts: Vec<f64>,
}

impl Laps {
    pub(crate) fn time_over(&self, other: &Self) -> Estimate {
        Estimate::paired_ratio(&self.seconds, &other.seconds)
    }

    pub(crate) fn count_over(&self, other: &Self) -> Estimate {
        Estimate::paired_ratio(&self.counts, &other.counts)
    }
}

/// Runs `laps` laps and returns each contender's record. `run` is called with the contender and the
/// number of the lap.
pub(crate) fn race<C: Sync, T>(
    contenders: &[C],
    laps: u32,
    counted: Counted,
    run: impl Fn(&C, u32) -> T + Sync,
) -> Vec<Laps> {
    let core = core_affinity::get_core_ids().and_then(|cores| cores.last().copied());
    let start = Barrier::new(contenders.len());
    let compete = |contender: &C, lap: u32, record: &mut Laps| {
        // If pinning fails, the threads still run at the same time, and any extra noise shows in
        // the standard error.
        core.map(core_affinity::set_for_current);
        start.wait();
        let clock = ThreadTime::now();
        let work = || drop(black_box(run(contender, lap)));
        let mut counts = Counts::default();
        match counted {
            Counted::Yes => counts = measure(work),
            Counted::No => work(),
        }
        record.seconds.push(clock.elapsed().as_secs_f64());
        record.counts.push(total(&counts));
    };
    let mut records: Vec<Laps> = contenders.iter().map(|_| Laps::default()).collect();
    for lap in 0..laps {
        thread::scope(|scope| {
            for (contender, record) in contenders.iter().zip(&mut records) {
                scope.spawn(move || compete(contender, lap, record));
            }
        });
    }
    records
}

/// Races actions against each other, on new random keys in each lap.
pub(crate) fn race_actions(actions: &[Action<'_>], laps: u32) -> Vec<Laps> {
    race(actions, laps, Counted::No, |action, lap| action.run(&action.key(lap), lap))
}

/// Chooses the number of laps for a set: `most` at 512 bits, and fewer for larger primes, since an
/// action at 4096 bits takes a hundred times as long. It takes at least three to show a spread.
pub(crate) fn laps_for(set: &Set, most: u32) -> u32 {
    (most * 8 / set.group.bits.div_ceil(64)).div_ceil(set.group.bits.div_ceil(1024)).max(3)
}
