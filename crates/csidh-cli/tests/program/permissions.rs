//! No other user gets to read a secret that the program writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, lchown};

use crate::Desk;

/// Commands that print a secret, in a folder made by [`Desk::with_secrets`].
const TELLERS: [&str; 6] = [
    "keygen --params csidh-512",
    "derive --secret key --peer bob.pub",
    "import --from highctidh --params csidh-512 --secret theirs",
    "export --to highctidh key",
    "blind bob.pub --secret key",
    "inspect key --exponents",
];

impl Desk {
    fn with_secrets() -> Self {
        let desk = Self::with_keys();
        desk.run("keygen --params csidh-512 --keyspace ctidh -o key").ok();
        desk.run("export --to highctidh key -o theirs").ok();
        desk
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }
}

#[test]
fn secrets_are_private_whatever_the_umask() {
    let desk = Desk::new();
    desk.shell(
        r#"umask 0; set -e
        "$0" keygen --params csidh-512 --keyspace ctidh -o key
        "$0" pubkey key -o public
        "$0" derive --secret key --peer public -o shared
        "$0" blind public --secret key -o blinded
        "$0" export --to highctidh key -o exported
        "$0" import --from highctidh --params csidh-512 --secret exported -o imported"#,
    )
    .ok();
    assert_eq!(
        ["key", "shared", "blinded", "exported", "imported"].map(|name| desk.mode(name)),
        [0o600; 5]
    );
    assert_eq!(desk.mode("public"), 0o666);
}

#[test]
fn a_file_that_takes_a_redirected_secret_becomes_private() {
    let desk = Desk::with_secrets();
    let mode_after = |command: &str| {
        desk.shell(&format!(r#"umask 0; rm -f out; "$0" {command}"#)).ok();
        assert!(!desk.read("out").is_empty());
        desk.mode("out")
    };
    for command in TELLERS {
        assert_eq!(mode_after(&format!("{command} > out")), 0o600, "{command}");
    }
    for redirection in [">> out", "-o - > out", "-o /dev/stdout > out", "-o /dev/fd/3 3> out"] {
        assert_eq!(mode_after(&format!("{} {redirection}", TELLERS[1])), 0o600, "{redirection}");
    }
    for command in ["pubkey key", "inspect key", "export --to highctidh bob.pub"] {
        assert_eq!(mode_after(&format!("{command} > out")), 0o666, "{command}");
    }
}

/// Makes `planted` with a shell command, and gives it to another user. Only root can do that.
fn desk_with_planted(script: &str) -> Option<Desk> {
    if !rustix::process::geteuid().is_root() {
        eprintln!("skipped: only root can make a file of another user");
        return None;
    }
    let desk = Desk::with_secrets();
    desk.shell(script).ok();
    lchown(desk.path("planted"), Some(65534), None).unwrap();
    Some(desk)
}

#[test]
fn another_users_file_gets_no_secret() {
    let Some(desk) = desk_with_planted("umask 0; touch planted") else { return };
    let run = |command: &str| desk.shell(&format!(r#""$0" {command}"#));
    for command in TELLERS {
        run(&format!("{command} >> planted")).refused("another user");
    }
    run("keygen -o /dev/fd/3 3>> planted").refused("another user");
    assert_eq!((desk.read("planted").len(), desk.mode("planted")), (0, 0o666));
    run("pubkey key >> planted").ok();
}

#[test]
fn another_users_pipe_or_link_gets_no_secret() {
    for script in ["mkfifo planted", "ln -s /dev/null planted"] {
        let Some(desk) = desk_with_planted(script) else { return };
        // Holding the pipe open keeps a writer from waiting for a reader.
        let run = |command: &str| desk.shell(&format!(r#""$0" {command} 3<> planted"#));
        for command in &TELLERS[..5] {
            run(&format!("{command} -o planted")).refused("planted: belongs to another user");
        }
        run("pubkey key -o planted").ok();
    }
    let Some(desk) = desk_with_planted("mkfifo planted") else { return };
    desk.shell(r#""$0" keygen 1<> planted"#).refused("another user");

    // Under `sudo`, a pipe without a name belongs to the user who made it.
    let script = r#"(chown 65534 /dev/fd/1 && "$0" keygen --params csidh-512) | cat"#;
    assert!(desk.shell(script).ok().contains("SECRET KEY"));
}

#[test]
fn our_own_pipe_becomes_private_and_gets_a_secret() {
    for redirection in ["-o pipe", "> pipe"] {
        let desk = Desk::new();
        let keygen = format!(r#""$0" keygen --params csidh-512 {redirection}"#);
        let script = format!("mkfifo -m 666 pipe; timeout 60 cat pipe & {keygen} && wait");
        assert!(desk.shell(&script).ok().contains("SECRET KEY"));
        assert_eq!(desk.mode("pipe"), 0o600, "{redirection}");
    }
}

#[test]
fn a_file_whose_mode_cannot_be_changed_gets_no_secret() {
    // Everyone can read the name of a process, its owner can write it, and nobody can change its mode.
    let script = r#""$0" keygen --params csidh-512 > /proc/$$/comm; exit"#;
    Desk::new().shell(script).refused("cannot be made private");
}

#[test]
fn a_command_that_fails_leaves_the_mode_of_the_file_that_it_appends_to() {
    let desk = Desk::with_keys();
    desk.save("base", [0; 64]);
    for command in [
        "derive --secret alice.key --peer absent",
        "derive --secret alice.key --peer bob.pub base",
        "keygen --params csidh-512 --keyspace ctidh --seed-file absent",
    ] {
        let run = desk.shell(&format!(r#"umask 0; "$0" {command} >> log"#));
        assert_eq!((run.status, desk.mode("log")), (Some(1), 0o666), "{command}");
    }
}

#[test]
fn only_a_secret_that_every_user_can_read_draws_a_warning() {
    let desk = Desk::with_keys();
    desk.save("seed", [1; 32]);
    for (name, command) in [
        ("alice.key", "pubkey alice.key"),
        ("seed", "blind bob.pub --keyspace ctidh --seed-file seed"),
    ] {
        let with_mode = |mode| {
            fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
            desk.run(command)
        };
        assert_eq!(
            with_mode(0o440).ok(),
            with_mode(0o604).remarked(&format!("{name}: every user"))
        );
    }
}
