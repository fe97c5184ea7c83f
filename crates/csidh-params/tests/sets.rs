//! The data files say what the papers say, and their key spaces are sampled as specified.

mod common;

use common::{key, key_space, sets, vectors};
use csidh_action::contains;
use csidh_params::Set;
use csidh_plan::planner::Definition;
use csidh_plan::{Batch, Evaluator, KeySpace, Rule};
use num_bigint::BigUint;
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};

fn prime(set: &Set) -> BigUint {
    let odd = set.group.odd_degrees().iter().chain(set.group.cofactor).map(|factor| factor.prime);
    (odd.product::<BigUint>() << set.group.twos) - 1u8
}

/// Counts the vectors of `len` integers whose absolute values sum to at most `bound`.
fn ball(len: u16, bound: u16) -> u64 {
    let choose = |n: u16, k: u16| (0..k).fold(1, |c, i| c * u64::from(n - i) / u64::from(i + 1));
    (0..=len.min(bound)).map(|j| (choose(len, j) * choose(bound, j)) << j).sum()
}

fn bits(space: &KeySpace<'_>) -> f64 {
    let factorial = |n: u16| (1..=n).map(|k| f64::from(k).log2()).sum::<f64>();
    let of_batch = |&Batch { size, bound, .. }| match space.rule {
        Rule::Signed => (ball(size, bound) as f64).log2(),
        Rule::Balanced => factorial(size) - 2.0 * factorial(bound) - factorial(size - 2 * bound),
        Rule::Nonnegative | Rule::Parity => f64::from(bound + 1).log2(),
    };
    space.batches.iter().map(of_batch).sum()
}

#[test]
fn every_modulus_passes_a_fermat_test() {
    for set in sets() {
        let p = prime(set);
        assert_eq!(BigUint::from(3u8).modpow(&p, &p), BigUint::from(3u8), "{}", set.name);
    }
}

#[test]
fn primes_and_sizes_are_the_published_ones() {
    let all = vectors("sets");
    for set in sets() {
        let (name, published) = (set.name, &all[set.name]);
        assert!(published.is_object(), "{name} has no entry in tests/vectors/sets.json");
        assert_eq!(prime(set).to_str_radix(16), published["p"]);
        for (space, size) in published["keyspaces"].as_object().unwrap() {
            let counted = bits(&key_space(set, space).space);
            assert!((counted - size.as_f64().unwrap()).abs() < 0.006, "{name} {space}");
        }
    }
}

#[test]
fn key_spaces_are_as_large_as_they_claim() {
    for set in sets() {
        for planned in set.key_spaces {
            assert!((bits(&planned.space) - planned.space.bits).abs() < 1e-9);
        }
        // The default key space needs a minimum size, unless the prime is too small to have that
        // many curves.
        let least = match set.group.bits {
            ..500 => 0.0,
            500..=1024 => 256.0,
            _ if set.key_spaces[0].space.name == "balanced-224" => 224.0,
            _ => 220.0,
        };
        assert!(bits(&set.key_spaces[0].space) >= least, "{}", set.name);
    }
}

#[test]
fn defaults_are_constant_time_and_names_tell() {
    for planned in sets().iter().flat_map(|set| set.key_spaces) {
        let default = planned.plans[0].evaluator;
        assert!(default.is_constant_time() && !default.is_study());
        assert_eq!(default == Evaluator::DummyFree, planned.space.rule == Rule::Parity);
    }
    for evaluator in Evaluator::ALL {
        assert_eq!(evaluator.name().contains("vartime"), !evaluator.is_constant_time());
    }
}

/// Samples a key by following `docs/sampler.md` literally, independently of the library's sampler.
fn specified_key(set: &Set, space: &KeySpace<'_>, seed: [u8; 32]) -> Vec<i16> {
    let prefix = format!("csidh-nike key v1\0{}\0{}\0", set.name, space.name);
    let mut stream = Shake256::default().chain(prefix).chain(seed).finalize_xof();
    let mut exponents = Vec::new();
    for batch in space.batches {
        let mut rank = |count: u64| {
            let mut r = [0; 32];
            stream.read(&mut r);
            u64::try_from((BigUint::from_bytes_le(&r) * count) >> 256).unwrap()
        };
        let mut m = batch.bound;
        match space.rule {
            Rule::Nonnegative => exponents.push(rank(u64::from(m) + 1) as i16),
            Rule::Parity => exponents.push(2 * rank(u64::from(m) + 1) as i16 - m as i16),
            Rule::Balanced => {
                let zeros = vec![0; usize::from(batch.size - 2 * m)];
                let mut urn = [vec![1; m.into()], vec![-1; m.into()], zeros].concat();
                while !urn.is_empty() {
                    exponents.push(urn.remove(rank(urn.len() as u64) as usize));
                }
            }
            Rule::Signed => {
                let mut rank = rank(ball(batch.size, m));
                for later in (0..batch.size).rev() {
                    let mut value = 0i16;
                    while let Some(rest) = rank.checked_sub(ball(later, m - value.unsigned_abs())) {
                        (rank, value) = (rest, if value > 0 { -value } else { 1 - value });
                    }
                    exponents.push(value);
                    m -= value.unsigned_abs();
                }
            }
        }
    }
    exponents.resize(set.group.degrees.len(), 0);
    exponents
}

#[test]
fn the_sampler_follows_its_specification() {
    for set in sets() {
        for planned in set.key_spaces {
            for number in 0..=255 {
                let key = key(set, planned, number);
                assert_eq!(key, specified_key(set, &planned.space, [number; 32]));
                assert!(bool::from(contains(&planned.space, &key)));
            }
        }
    }
}

#[test]
fn bounds_are_checked_exactly() {
    let inside = |rule, exponents: [i16; 4]| {
        let batches = match rule {
            Rule::Signed => [(1, 2), (2, 3)],
            Rule::Balanced => [(1, 0), (3, 1)],
            _ => [(1, 2), (1, 3)],
        };
        bool::from(contains(&Definition::new("", rule, batches).as_key_space(), &exponents))
    };
    let values = [i16::MIN, -4, -3, -2, -1, 0, 1, 2, 3, 4, i16::MAX];
    let quadruples =
        (0..11usize.pow(4)).map(|n| [1, 11, 121, 1331].map(|unit| values[n / unit % 11]));
    for key in quadruples {
        let [a, b, c, d] = key.map(i32::from);
        assert_eq!(inside(Rule::Signed, key), a.abs() <= 2 && b.abs() + c.abs() <= 3 && d == 0);
        let mut batch = [b, c, d];
        batch.sort_unstable();
        assert_eq!(inside(Rule::Balanced, key), a == 0 && batch == [-1, 0, 1]);
        let rest = c == 0 && d == 0;
        assert_eq!(
            inside(Rule::Nonnegative, key),
            (0..=2).contains(&a) && (0..=3).contains(&b) && rest
        );
        assert_eq!(
            inside(Rule::Parity, key),
            [-2, 0, 2].contains(&a) && [-3, -1, 1, 3].contains(&b) && rest
        );
    }
}

#[cfg(feature = "csidh-512")]
#[test]
#[ignore = "takes a quarter of a minute"]
fn the_search_matches_the_published_bounds() {
    use csidh_plan::planner::{Planner, Prices, Search, Weights};

    let set = common::set("csidh-512");
    let planner = Planner::new(set.group);
    for evaluator in [Evaluator::Oayt, Evaluator::Mcr, Evaluator::DummyFree] {
        let search = Search {
            group: set.group,
            evaluator,
            bits: 256.0,
            steps: Search::STEPS,
            prices: Prices::Integers,
        };
        let found = search.run(|_| {}).unwrap().space;
        assert!(bits(&found.as_key_space()) >= 256.0);

        let published = key_space(set, evaluator.name());
        let published = Definition::from(&published.space);
        for weights in [Weights::COUNT, Prices::Integers.weights(set.group.bits)] {
            let cost = |space| {
                planner.predict(space, &planner.plan(space, evaluator).as_plan(), &weights).total
            };
            assert!(
                cost(&found) <= cost(&published),
                "{evaluator:?}: {} > {}",
                cost(&found),
                cost(&published)
            );
        }
    }
}

#[test]
fn every_data_file_has_its_features() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let (own, library) = (read("Cargo.toml"), read("../../Cargo.toml"));
    let all_sets = library.split("\nall-sets = [").nth(1).unwrap().split(']').next().unwrap();
    for file in std::fs::read_dir("sets").unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(own.contains(&format!("\n{name} = []")), "csidh-params lacks the feature {name}");
        let forwarded = format!("\n{name} = [\"csidh-params/{name}\"]");
        assert!(library.contains(&forwarded), "csidh-nike lacks the feature {name}");
        assert!(all_sets.contains(&format!("\"{name}\"")), "all-sets lacks {name}");
    }
}
