//! Several peers in one run.

use crate::Desk;

#[test]
fn each_line_is_the_result_of_a_run_with_that_peer_alone() {
    let desk = Desk::with_keys();
    desk.make_pair("carol", "csidh-512");
    for flags in ["", "--context vpn --format base64", "--compat highctidh-dh"] {
        let derive = |peers| desk.run(&format!("derive --secret alice.key {flags} --peer {peers}"));
        let [bob, carol] = ["bob.pub", "carol.pub"].map(|peer| derive(peer).ok() + "\t" + peer);
        let lines = derive("carol.pub bob.pub --peer carol.pub").ok();
        assert_eq!(lines, format!("{carol}\n{bob}\n{carol}"));
    }
}

#[test]
fn every_fault_is_named_and_nothing_is_printed() {
    let desk = Desk::with_keys();
    desk.save("short", "abcd");
    desk.save("base", [0; 64]);
    for command in ["validate", "derive --secret alice.key -o out --peer"] {
        let run = desk.run(&format!("{command} short bob.pub absent base alice.pub"));
        assert!(run.status == Some(1) && run.stdout.is_empty(), "{run:?}");
        let named = Vec::from_iter(run.stderr.lines().map(|line| line.split(": ").nth(1).unwrap()));
        assert_eq!(named, ["short", "absent", "base"]);
        desk.run(&format!("{command} - bob.pub -")).misused("standard input");
    }
    assert!(!desk.path("out").exists());
    assert_eq!(desk.run("validate alice.pub bob.pub").ok(), "");
    desk.run("derive --secret alice.key --peer bob.pub bob.pub --format raw").misused("one peer");
}

/// Only an exchange shows that a key cancels ours, so that fault is named only if one has run.
#[test]
fn cheap_checks_come_before_any_exchange() {
    let desk = Desk::new();
    let act = |exponents| desk.feed("act --params csidh-512", exponents).ok();
    desk.save("theirs", [&[1][..], &[0; 73]].concat());
    desk.run("import --from highctidh --params csidh-512 --secret theirs -o key").ok();
    desk.save("twist", act("-1"));
    desk.save("good", act("0 1"));
    let derive = |rest| desk.run(&format!("derive --secret key --peer good twist {rest}"));
    derive("").refused("chosen to cancel");
    derive("absent").refused("absent: No such file");
    derive("-o absent/out").refused("absent/out: No such file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_cannot_forge_a_line() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let names: [(&[u8], &str); 6] = [
        (b"x\n00\tcarol.pub", r#""x\n00\tcarol.pub""#),
        (b"\x1b[2K\r", r#""\u{1b}[2K\r""#),
        ("a\u{2028}\u{202e}b".as_bytes(), r#""a\u{2028}\u{202e}b""#),
        (b"\xff", r#""\xFF""#),
        (br#""\xFF""#, r#""\"\\xFF\"""#),
        ("Zoë's key\\1".as_bytes(), "Zoë's key\\1"),
    ];
    let desk = Desk::with_keys();
    let mut command = desk.command("derive --secret alice.key --peer");
    for name in names.map(|(name, _)| OsStr::from_bytes(name)) {
        std::fs::copy(desk.path("bob.pub"), desk.0.path().join(name)).unwrap();
        command.arg(name);
    }
    let shared = desk.run("derive --secret alice.key --peer bob.pub").ok();
    let expected = names.map(|(_, shown)| format!("{shared}\t{shown}")).join("\n");
    assert_eq!(crate::Run::from(command.output().unwrap()).ok(), expected);
}
