//! Each kind of bad data file is refused, with its line and its cause.

use std::path::Path;

use csidh_build::Set;

/// p = 419.
const FLOOR: &str = r#"about = "A toy."
level = "floor"
cofactor = 4
degrees = [
    3,
    5,
    7,
]

[[keyspace]]
name = "flat"
rule = "signed"
bounds = [1, 1, 1]
"#;

/// p = 839.
const SURFACE: &str = r#"about = "A toy."
level = "surface"
cofactor = 4
degrees = [2, 3, 5, 7]
"#;

fn parse(text: &str) -> Result<Set, String> {
    Set::parse(Path::new("mine.toml"), text.as_bytes()).map_err(|error| error.to_string())
}

#[track_caller]
fn refused(text: &str, line: usize, cause: &str) {
    let message = parse(text).unwrap_err();
    let place = format!("mine.toml:{line}: ");
    assert!(message.starts_with(&place) && message.contains(cause), "{message}");
}

fn with(old: &str, new: &str) -> String {
    assert!(FLOOR.contains(old));
    FLOOR.replace(old, new)
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let clean = format!("{:?}", parse(FLOOR).unwrap());
    for saved in [FLOOR.replace('\n', "\r\n"), format!("\u{feff}{FLOOR}")] {
        assert_eq!(format!("{:?}", parse(&saved).unwrap()), clean);
    }
    let utf16: Vec<u8> = "\u{feff}about".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Set::parse(Path::new("mine.toml"), &utf16).unwrap_err();
    assert!(error.to_string().contains("not UTF-8"));
}

#[test]
fn a_composite_p() {
    // 4 · 3 · 5 · 13 − 1 = 19 · 41.
    refused(&with("7,", "13,"), 4, "is composite");
}

#[test]
fn a_bad_degree() {
    refused(&with("7,", "9,"), 7, "degree 9 is not prime");
    refused(&with("3,", "1,"), 5, "degree 1 is not prime");
    refused(&with("5,", "3,"), 6, "degree 3 is repeated or out of order");
    refused(&with("7,", "65537,"), 7, "not below 2^16");
    refused(&with("7,", "-7,"), 7, "-7");
}

#[test]
fn a_wrong_level() {
    refused(&with("floor", "surface"), 2, "p is 3 mod 8, which needs `floor`");
    refused(&with("floor", "flor"), 2, "level must be `floor`, `surface` or");
    refused(&SURFACE.replace("surface", "floor"), 2, "degree 2 needs `surface`");
    refused(&SURFACE.replace("= 4", "= 2"), 4, "degree 2 needs a p that is 7 mod 8");
    refused(&SURFACE.replace("surface", "twisted-surface"), 2, "degree 2 needs `surface`");
}

#[test]
fn an_invalid_base_curve() {
    let floor = |hex| with("cofactor", &format!("base = \"{hex}\"\ncofactor"));
    // A = 158 is a neighbour of A = 0 in the isogeny graph.
    parse(&floor("9e00")).unwrap();
    refused(&floor("0100"), 3, "invalid base curve: it is not supersingular");
    refused(&floor("0200"), 3, "it is singular");
    refused(&floor("a301"), 3, "not below p");
    refused(&floor("9e"), 3, "4 hex digits");
    refused(&floor("9g00"), 3, "4 hex digits");

    let surface = |hex| format!("{SURFACE}base = \"{hex}\"");
    // A = 6 is 2-isogenous to A = 0, and A = −6 is its twist.
    parse(&surface("0600")).unwrap();
    refused(&surface("0000"), 5, "it lies on the floor");
    refused(&surface("4103"), 5, "it lies on the level `twisted-surface`");
    // The same prime has a floor too.
    refused(&floor("0600").replace("= 4", "= 8"), 3, "it lies on the level `surface`");
}

#[test]
fn an_unknown_or_missing_key() {
    refused(&with("cofactor", "cofacter"), 3, "unknown field `cofacter`");
    refused(&with("rule", "radicals = 3\nrule"), 12, "unknown field `radicals`");
    refused(&with("rule = \"signed\"\n", ""), 10, "missing field `rule`");
}

#[test]
fn a_bad_key_space() {
    refused(&with("signed", "singed"), 12, "rule must be");
    refused(&with("[1, 1, 1]", "[1, 1, 1, 1]"), 13, "take 4 degrees, and the set has 3");
    refused(&with("[1, 1, 1]", "[0, 0]"), 13, "no bound is positive");
    refused(&with("[1, 1, 1]", "[65535]"), 13, "above 255");
    refused(&with("flat", &"f".repeat(33)), 11, "1 to 32");
    refused(&format!("{FLOOR}sizes = [1, 2]"), 14, "differ in length");
    refused(&format!("{FLOOR}sizes = [1, 65535, 1]"), 14, "take 65537 degrees");
    refused(&format!("{FLOOR}sizes = [1, 0, 1]"), 14, "a batch has no degree");
    refused(&format!("{FLOOR}radical = 4"), 14, "radical walks exist for");
    refused(&format!("{FLOOR}study = [\"oayt\"]"), 14, "no study evaluator");
    refused(&format!("{FLOOR}study = [\"mcr-simba\"]"), 14, "cannot run");
    refused(&format!("{FLOOR}{}", &FLOOR[FLOOR.find("[[").unwrap()..]), 15, "defined twice");
}

#[test]
fn a_bad_cofactor() {
    for bad in ["0", "4294967296", "4.0", "\"2**2\"", "[2, \"2^\"]"] {
        refused(&with("= 4", &format!("= {bad}")), 3, "each factor of the cofactor must be");
    }
    refused(&with("= 4", "= 2"), 3, "4 must divide p + 1");
    refused(&with("= 4", "= \"2^4000000000\""), 3, "too large");
    refused(&with("= 4", "= \"2^4090\""), 4, "p has 4097 bits");
    refused(&with("= 4", "= \"2^57\""), 4, "p has 64 bits");
}

#[test]
fn the_degrees_may_be_a_small_part_of_the_order() {
    // 256 · 105 − 1 and 8 · 41 · 105 − 1 are prime, and the square root of each exceeds 105.
    parse(&with("= 4", "= 256").replace("floor", "surface")).unwrap();
    parse(&with("= 4", "= [8, 41]")).unwrap();
}

#[test]
fn a_balanced_key_space() {
    let balanced = |file: &str, batches: &str| {
        let (set, _) = file.split_once("[[keyspace]]").unwrap();
        format!("{set}[[keyspace]]\nname = \"b\"\nrule = \"balanced\"\n{batches}")
    };
    parse(&balanced(FLOOR, "sizes = [3]\nbounds = [1]")).unwrap();
    refused(&balanced(FLOOR, "sizes = [3]\nbounds = [2]"), 11, "above half of its size");
    refused(&balanced(FLOOR, "bounds = [1]"), 11, "above half of its size");
    refused(&balanced(FLOOR, "sizes = [3]\nbounds = [1]\nradical = 3"), 11, "no radical walks");

    let toy = include_str!("../../csidh-params/sets/toy-9239.toml");
    parse(&balanced(toy, "sizes = [2, 3]\nbounds = [0, 1]")).unwrap();
    refused(&balanced(toy, "sizes = [5]\nbounds = [1]"), 9, "no step of degree 2");
}

#[test]
fn any_other_mistake_is_named_before_the_test_of_primality() {
    let composite = with("7,", "13,");
    refused(&composite.replace("signed", "singed"), 12, "rule must be");
    refused(&composite.replace("floor", "flor"), 2, "level must be");
}

#[test]
fn a_cofactor_may_be_written_as_factors() {
    // 36 · 105 − 1 is prime.
    for cofactor in ["36", "\"6^2\"", "[3, \"2^2\", 3]"] {
        let set = parse(&with("= 4", &format!("= {cofactor}"))).unwrap();
        let group = set.group.as_group();
        let odd: Vec<u32> = group.cofactor.iter().map(|factor| factor.prime).collect();
        assert_eq!((group.bits, group.twos, odd), (12, 2, vec![3, 3]));
    }
}

#[test]
fn a_name_that_cannot_be_a_type() {
    let long = "a".repeat(33) + ".toml";
    for name in ["103.toml", "a--b.toml", "a b.toml", "a@b.toml", "mine.txt", &long] {
        let error = Set::parse(Path::new(name), FLOOR.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("must be called NAME.toml"), "{name}");
    }
}

#[test]
fn a_missing_file_is_named_by_unwrap_too() {
    let error = csidh_build::compile("sets/absent.toml").unwrap_err();
    assert!(format!("{error:?}").starts_with("sets/absent.toml: "));
}
