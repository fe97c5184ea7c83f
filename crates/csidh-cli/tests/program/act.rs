//! Checks `csidh act` against the test vectors.

use serde_json::Value;

use crate::{Desk, text, vectors};

fn act(desk: &Desk, set: &str, case: &Value, flags: &str) -> String {
    let space = case["keyspace"].as_str().map_or(String::new(), |k| format!("--keyspace {k}"));
    let arguments = format!("act --params {set} --curve {} {space} {flags}", text(case, "curve"));
    desk.feed(&arguments, case["exponents"].to_string()).ok()
}

#[test]
fn the_small_sets_give_the_vectors() {
    let desk = Desk::new();
    for set in ["toy-419", "toy-9239", "toy-21839", "csidh-512", "csurf-513", "heo-512"] {
        for case in vectors("actions.json", set) {
            assert_eq!(act(&desk, set, &case, ""), text(&case, "image"), "{set}: {}", case["why"]);
        }
    }
}

#[test]
fn every_listed_evaluator_gives_the_vector_and_counts() {
    let desk = Desk::new();
    let cases = vectors("actions.json", "csidh-512");
    let mut seen = 0;
    let list = desk.run("list --params csidh-512 --json").json();
    for space in list[0]["keyspaces"].as_array().unwrap() {
        let is_random = |case: &&Value| case["why"] == "random key";
        let found = cases.iter().filter(is_random).find(|case| case["keyspace"] == space["name"]);
        let Some(case) = found else { continue };
        for evaluator in space["evaluators"].as_array().unwrap() {
            let flags = format!("--json --evaluator {}", evaluator.as_str().unwrap());
            let result: Value =
                serde_json::from_str(&act(&desk, "csidh-512", case, &flags)).unwrap();
            assert_eq!(result["curve"], case["image"], "{evaluator} on {}", space["name"]);
            for count in ["mul", "sqr", "add"] {
                assert!(result[count].as_u64().unwrap() > 10_000, "{result}");
            }
            seen += 1;
        }
    }
    assert!(seen >= 20, "{seen}");
}

#[test]
fn counts_leave_validation_out() {
    let desk = Desk::new();
    let curve = text(&vectors("actions.json", "csidh-512")[0], "image").to_owned();
    let idle = desk.feed(&format!("act --params csidh-512 --json --curve {curve}"), "0").json();
    assert_eq!(idle["curve"], curve);
    // The count may include an inversion, but a validation would add thousands of multiplications.
    assert!(idle["mul"].as_u64().unwrap() < 1000, "{idle}");
}

#[test]
fn an_evaluator_alone_finds_its_key_space() {
    let desk = Desk::new();
    let expected = desk.feed("act --params toy-419", "4 3 2").ok();
    for evaluator in ["mcr", "dummy-free", "vartime"] {
        let arguments = format!("act --params toy-419 --evaluator {evaluator}");
        assert_eq!(desk.feed(&arguments, "4 3 2").ok(), expected);
    }
    assert_eq!(desk.feed("act --params toy-419", "steps\n4\n3\n2").ok(), expected);
    // The class group has order 27.
    assert_eq!(desk.feed("act --params toy-419 --evaluator vartime", "999 -999").ok(), "0000");
}

#[test]
fn bad_requests_are_refused() {
    let desk = Desk::new();
    let act = |flags, exponents| desk.feed(&format!("act --params toy-419 {flags}"), exponents);
    act("", "1 2 3 4").refused("exponent 4");
    act("", "").refused("no exponents");
    act("", "1001").refused("1000");
    act("", "1 two").refused("exponent 2");
    act("--keyspace oayt", "3").refused("oayt");
    act("--keyspace oayt", "4").refused("would fit under --keyspace");
    act("", "1\t\t1").refused("exponent 2, on line 1, is empty");
    act("--each-line", "1\t0\t0\n\t-2\t0").refused("exponent 1, on line 2, is empty");
    act("--keyspace mcr", "-1").refused("mcr");
    act("--keyspace mcr --evaluator oayt", "1").refused("vartime");
    act("--evaluator full-torsion", "1").refused("ctidh");
    act("--evaluator fastest", "1").misused("ctidh");
    act("--curve 0200", "1").refused("--curve");
    act("--curve 00", "1").refused("--curve");
    act("--curve xyz", "1").refused("4 hex digits");
}

#[test]
fn each_line_gives_one_curve() {
    let desk = Desk::new();
    let act = |flags, lines| desk.feed(&format!("act --params toy-419 --each-line {flags}"), lines);
    // In `toy_graphs.json`, the neighbours of the base curve are 158, 199 and 75.
    let expected = "9e00\nc700\n4b00";
    assert_eq!(act("", "1 0 0\n0 1 0\n0 0 1").ok(), expected);
    assert_eq!(act("--keyspace oayt", "[\n[1],\n\n[0, 1], # five\n[0, 0, 1]\n]\n").ok(), expected);
    assert_eq!(act("", "\u{feff}a,b,c\r\n1,0,0\r\n0,1,0\r\n0,0,1\r\n").ok(), expected);
    act("", "1 0 0\n\n1 2 3 4").refused("line 3");
    act("--keyspace oayt", "[1]\n[4]").refused("line 2");
    act("", "1 0 0\nnone").refused("line 2");
    act("", "1 0 0\ntitle").refused("line 2");
    act("", "").refused("no exponents");
}

#[test]
fn a_list_may_span_lines() {
    let desk = Desk::new();
    let act = |flags, text| desk.feed(&format!("act --params toy-419 {flags}"), text);
    // In `toy_graphs.json`, the neighbours of the base curve are 158, 199 and 75.
    for text in [
        "[[1 0\n  0]\n [0 1\n  0]]",
        "[\n [\n  1, 0, 0\n ],\n [\n  0,\n  1, 0\n ]\n]",
        "[[1],[0,1]]",
    ] {
        assert_eq!(act("--each-line", text).ok(), "9e00\nc700");
        act("", text).refused("add --each-line");
    }
    assert_eq!(act("", "[[0]\n [0]\n [1]]").ok(), "4b00");
}

#[test]
fn a_short_column_or_table_is_refused_with_its_cause_and_line() {
    let desk = Desk::new();
    for (flags, text, cause) in [
        ("", "1,00\n-2,00\n1,00\n", "exponent 2, on line 1, is not a whole number"),
        ("", "1,0E+00;-2,0E+00\n", "exponent 1, on line 1, is not a whole number"),
        ("", "\"x\"\n\"1\" 1\n\"2\" -2\n", "on line 3 has 4 of 74 exponents"),
        ("", "e\n\n-2\n1\n", "on line 4 has 2 of 74 exponents"),
        ("--each-line", "1;-2;1\n#NV;1;1\n0;1;0\n", "on line 1 has 3 of 74 exponents"),
        ("--each-line", "0,1,2\n1,-2,1\n", "on line 1 has 3 of 74 exponents"),
        ("--each-line", "[1 -2\n 0 1]\n", "on line 1 has 4 of 74 exponents"),
    ] {
        desk.feed(&format!("act --params csidh-512 {flags}"), text).refused(cause);
    }
}

#[test]
fn exponents_may_exceed_the_limit_of_key_files() {
    let row = "1.000000000000000000e+00 0.000000000000000000e+00 0.000000000000000000e+00\n";
    let curves = Desk::new().feed("act --params toy-419 --each-line", row.repeat(1000)).ok();
    assert_eq!(curves, ["9e00"; 1000].join("\n"));
}

/// The image of the base curve of `csidh-512` under (1, 0, −1), from a reference action in Python.
const DECIMAL: &str = "15999413227230330367718475682806449843958063988707069212327996011425075014119\
                       00965405329337268469441869208726436479862245516567154131440805000558631089153";

#[test]
fn curves_may_be_decimal() {
    let desk = Desk::new();
    let act = |flags: &str, text| desk.feed(&format!("act --decimal --params {flags}"), text);
    assert_eq!(act("csidh-512", "1 0 -1").ok(), DECIMAL);
    assert_eq!(act(&format!("csidh-512 --curve {DECIMAL}"), "-1 0 1").ok(), "0");
    assert_eq!(act("toy-419 --each-line --curve 0", "[1]\n[0 1]").ok(), "158\n199");
    assert_eq!(act("toy-419 --json --curve 75", "0").json()["curve"], "75");
    for curve in ["9e00", "-6", "65536", "419", "2"] {
        act(&format!("toy-419 --curve={curve}"), "0").refused("--curve");
    }
}

#[test]
fn a_decimal_curve_is_named_wherever_hex_is_needed() {
    let desk = Desk::with_keys();
    // As hex these have the wrong length, an odd length and the right length.
    for digits in [DECIMAL, &DECIMAL[..153], &DECIMAL[..128]] {
        for command in [
            "validate -",
            "derive --secret alice.key --peer -",
            "import --from circl --params csidh-512 --public -",
            &format!("act --params csidh-512 --curve {digits}"),
        ] {
            desk.feed(command, format!("A = {digits}\n")).refused("looks decimal");
            desk.feed(command, digits).refused("looks decimal");
        }
    }
    desk.feed("validate --params toy-419 -", "158").refused("looks decimal");
    assert!(!desk.feed("validate -", "ab 12 ".repeat(32)).refused("csidh-512").contains("decimal"));
}

#[test]
fn seeded_points_repeat_their_counts() {
    let desk = Desk::new();
    let act = |flags: &str| desk.feed(&format!("act --params csidh-512 {flags}"), "9 -9 9");
    let counts = |seed| act(&format!("--json --points {seed}")).json();
    let first = counts(0);
    assert_eq!(counts(0), first);
    assert!((1..10).map(counts).any(|other| other["mul"] != first["mul"]));
    act("--points 1").misused("--json");
}
