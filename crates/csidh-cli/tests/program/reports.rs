//! What `list`, `inspect`, `speed` and the help print.

use serde_json::{Value, json};

use crate::{Desk, text};

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn list_has_every_set_with_defaults_first() {
    let desk = Desk::with_keys();
    let list = desk.run("list --json").json();
    assert_eq!(list.as_array().unwrap().len(), 17);
    assert_eq!(keys(&list[0]), ["bits", "keyspaces", "name"]);
    assert_eq!((&list[0]["name"], &list[0]["bits"]), (&json!("csidh-512"), &json!(511)));
    let spaces = list[0]["keyspaces"].as_array().unwrap();
    assert_eq!(keys(&spaces[0]), ["bits", "bounds", "evaluators", "name", "rule", "sizes"]);
    assert_eq!(desk.run("inspect alice.key --json").json()["keyspace"], spaces[0]["name"]);

    let original = spaces.iter().find(|space| space["name"] == "original").unwrap();
    assert_eq!(
        (&original["sizes"], &original["bounds"]),
        (&json!(vec![1; 74]), &json!(vec![5; 74]))
    );
    assert!((original["bits"].as_f64().unwrap() - 74.0 * 11_f64.log2()).abs() < 0.01);
}

#[test]
fn inspect_shows_exponents_only_when_asked() {
    let desk = Desk::with_keys();
    let [secret, public, other] = ["alice.key", "alice.pub", "bob.pub"]
        .map(|file| desk.run(&format!("inspect {file} --json")).json());
    assert_eq!(keys(&secret), ["fingerprint", "keyspace", "kind", "params"]);
    assert_eq!([text(&secret, "kind"), text(&public, "kind")], ["secret", "public"]);
    assert_eq!(public["keyspace"], Value::Null);
    assert_eq!(secret["fingerprint"], public["fingerprint"]);
    assert_ne!(other["fingerprint"], public["fingerprint"]);
    assert!(!desk.run("inspect alice.key").ok().contains("exponents"));
    let shown = desk.run("inspect alice.key --exponents").ok();
    assert_eq!(shown.lines().last().unwrap().split_whitespace().count(), 1 + 74);
}

#[test]
fn speed_times_what_it_is_asked_to() {
    let desk = Desk::new();
    let rows = |flags| {
        let timings = desk.run(&format!("speed --json --runs 3 {flags}")).json();
        let describe = |row: &Value| {
            let names = "backend evaluator keyspace max_ns median_ns operation params";
            assert_eq!(keys(row).join(" "), names);
            assert!(
                ["portable", "x86_64-adx", "x86_64-fma", "x86_64-ifma", "aarch64"]
                    .contains(&text(row, "backend"))
            );
            assert!(row["median_ns"].as_f64().unwrap() <= row["max_ns"].as_f64().unwrap());
            ["operation", "keyspace", "evaluator"].map(|key| text(row, key)).join(" ")
        };
        timings.as_array().unwrap().iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(
        rows("--evaluator oayt"),
        ["mul", "sqr", "validate", "action"].map(|operation| format!("{operation} oayt oayt")),
    );
    assert_eq!(
        rows("--params toy-419 --keyspace mcr --evaluator all")[3..],
        ["action mcr mcr", "action mcr vartime"],
    );
    assert_eq!(rows("--params toy-419 --keyspace all --evaluator vartime").len(), 3 + 5);
    desk.run("speed --keyspace mcr --evaluator ctidh").refused("vartime");
    desk.run("speed --params all --keyspace none").misused("no set");
}

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let desk = Desk::new();
    let commands = "keygen pubkey derive validate inspect blind import export list act speed plan \
                    completions man";
    let (help, manual) = (desk.run("--help").ok(), desk.run("man").ok());
    let shells = ["bash", "zsh", "fish", "powershell"];
    let scripts = shells.map(|shell| desk.run(&format!("completions {shell}")).ok());
    for command in commands.split(' ') {
        assert!(help.contains(&format!("\n  {command} ")), "{command}");
        let own = desk.run(&format!("{command} --help")).ok();
        assert!(own.split("Example").nth(1).unwrap().contains(&format!("csidh {command}")));
        assert!(manual.contains(&format!(".SH CSIDH {}\n", command.to_uppercase())), "{command}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
    desk.run("").misused("Usage");
    desk.run("derive --secret a").misused("--peer");
}
