//! What the program does when no option names a set.

use crate::{Desk, text, unhex, vectors};

#[test]
fn the_default_key_is_a_hybrid_on_csidh_4096() {
    let desk = Desk::new();
    desk.run("keygen -o alice.key").ok();
    desk.run("keygen --hybrid --params csidh-4096 -o bob.key").ok();
    desk.run("pubkey alice.key --format base64 -o alice.pub").ok();
    desk.run("pubkey bob.key -o bob.pub").ok();
    let key = desk.run("inspect alice.key --json").json();
    assert_eq!((&key["params"], &key["keyspace"]), (&"csidh-4096".into(), &"balanced-224".into()));
    assert_eq!(key["hybrid"], true);
    assert_ne!(desk.read("alice.key"), desk.read("bob.key"));
    assert_eq!(
        desk.run("derive --secret alice.key --peer bob.pub").ok(),
        desk.run("derive --secret bob.key --peer alice.pub").ok()
    );
}

#[test]
fn a_key_space_needs_its_set() {
    let desk = Desk::new();
    desk.save("seed", [1; 32]);
    for flags in
        ["--keyspace ctidh", "--keyspace ctidh --seed-file seed", "--hybrid --keyspace ctidh"]
    {
        desk.run(&format!("keygen {flags}")).misused("--params csidh-512");
    }
}

#[test]
fn a_bare_key_is_known_by_its_length() {
    use base64ct::{Base64, Encoding};

    let desk = Desk::new();
    for set in ["csidh-512", "csidh-1024", "csidh-2048", "csidh-4096"] {
        let curve = text(&vectors("actions.json", set)[0], "image").to_owned();
        for (hex, is_hybrid) in [(curve.clone(), false), (curve + &"09".repeat(32), true)] {
            // Without a line's end, the hex of one set is as long as the next set's raw bytes.
            for file in [unhex(&hex), Base64::encode_string(&unhex(&hex)).into(), hex.into()] {
                let key = desk.feed("inspect - --json", file).json();
                assert_eq!((text(&key, "params"), key["hybrid"] == true), (set, is_hybrid));
            }
        }
    }
    desk.feed("validate -", "ab".repeat(100)).refused("holds 100 bytes");
    let other = text(&vectors("actions.json", "csidh-1792")[0], "image").to_owned();
    desk.feed("validate -", other).refused("add --params csidh-1792");
}

#[test]
fn inspect_and_list_say_what_a_set_withstands() {
    let desk = Desk::new();
    for (set, words) in
        [("csidh-512", "well below NIST level 1"), ("csidh-4096", "withstand quantum")]
    {
        let key = text(&vectors("actions.json", set)[0], "image").to_owned();
        assert!(desk.feed("inspect -", key).ok().contains(words));
        assert!(desk.run(&format!("list --params {set}")).ok().contains(words));
    }
}
