//! No message repeats a secret that was typed as an argument, or a control character.

use base64ct::{Base64, Encoding};

use crate::{Desk, Run, unhex};

const SEED: &str = "6b1e90c4d2f75a3388e1047cb95d26af13c8e7425f9a60bd71340ed8a6c2f95b";

/// Command lines in which `@` stands for the misplaced text.
const PLACES: [&str; 17] = [
    "@",
    "help @",
    "keygen @",
    "keygen -- @",
    "keygen --@",
    "keygen --params=@",
    "keygen --params csidh-512 --keyspace=@",
    "keygen --params csidh-512 --keyspace ctidh --seed-file=@",
    "keygen --output=absent/@",
    "derive --secret @ --peer bob.pub",
    "derive --secret=@ --peer bob.pub",
    "derive --raw=@",
    "pubkey -- @",
    "speed --runs=@",
    "speed --keyspace=@",
    "plan --params toy-419 --bits=@",
    "act --params toy-419 --curve=@",
];

fn complaint(desk: &Desk, place: &str, text: &str) -> String {
    let arguments = place.split(' ').map(|word| word.replace('@', text));
    let run = Run::from(desk.command("").args(arguments).output().unwrap());
    assert!(matches!(run.status, Some(1 | 2)) && run.stderr.starts_with("error: "), "{run:?}");
    run.stderr
}

#[test]
fn a_secret_on_the_command_line_is_never_repeated() {
    let desk = Desk::with_keys();
    let key = desk.read("alice.key");
    let body = String::from_iter(key.lines().filter(|line| !line.starts_with('-')));
    let pairs = Vec::from_iter((0..64).step_by(2).map(|at| &SEED[at..at + 2]));
    let vula = include_str!("../inputs/vula-secret.txt").trim_end();
    let (base64, colons, spaced) =
        (Base64::encode_string(&unhex(SEED)), pairs.join(":"), pairs.join(" "));
    for (secret, digits) in [
        (&*key, &*body),
        (&body, &body),
        (SEED, SEED),
        (&SEED[..32], SEED),
        (&format!("0x{SEED}"), SEED),
        (&base64, &base64),
        (vula, vula),
        (&colons, &colons),
        (&spaced, &spaced),
    ] {
        for place in PLACES {
            let message = complaint(&desk, place, secret);
            let repeats = (0..=digits.len() - 8).any(|at| message.contains(&digits[at..at + 8]));
            assert!(!repeats, "{place}: {message}");
        }
    }
}

#[test]
fn a_control_character_is_never_repeated() {
    let desk = Desk::with_keys();
    for mark in ['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}'] {
        for place in PLACES {
            let message = complaint(&desk, place, &format!("x{mark}[2Jy"));
            assert!(!message.contains(mark), "{place}: {message:?}");
        }
    }
}

#[test]
fn ordinary_mistakes_are_quoted() {
    let desk = Desk::new();
    desk.run("keygne").misused("'keygne'");
    desk.run("keygen --param-set").misused("'--param-set'");
    desk.run("keygen --params csidh-513").misused("'csidh-513'");
    desk.run("keygen --params csidh-512 --keyspace fastest").misused("`fastest`");
    for name in ["Zoë", "keys/of/Katzenpost/CTIDH1024-X25519.private.pem"] {
        desk.run(&format!("pubkey {name}")).refused(&format!("{name}: "));
    }
    desk.save(SEED, "");
    desk.run(&format!("pubkey {SEED}")).refused(&format!("{SEED}: is empty"));
}

#[test]
fn an_encrypted_key_is_named_with_the_pipe_that_decrypts_it() {
    let desk = Desk::with_keys();
    let armoured =
        |label| format!("-----BEGIN {label}-----\n\nAAAA\n=AAAA\n-----END {label}-----\n");
    // These are the first bytes of age's format, and of OpenPGP's packets for a passphrase and a key.
    let binary = |start: &[u8]| [start, &[0xf7, 0x02, 0x9c].repeat(60)].concat();
    for (file, program) in [
        (binary(b"age-encryption.org/v1\n-> X25519 "), "age"),
        (armoured("AGE ENCRYPTED FILE").into(), "age"),
        (binary(&[0x8c, 0x0d, 0x04, 0x09]), "gpg"),
        (binary(&[0x84, 0x5e, 0x03]), "gpg"),
        (binary(&[0x85, 0x01, 0x8c, 0x03]), "gpg"),
        (armoured("PGP MESSAGE").into(), "gpg"),
    ] {
        desk.save("locked", file);
        for command in [
            "pubkey locked",
            "inspect locked",
            "derive --secret locked --peer bob.pub",
            "keygen --params csidh-512 --keyspace ctidh --seed-file locked",
            "import --from highctidh --params csidh-512 --secret locked",
        ] {
            let message = desk.run(command).refused("is encrypted");
            assert!(message.contains(&format!("{program} -d FILE | csidh")), "{message}");
        }
    }
}

#[test]
fn a_bad_key_is_first_called_invalid_for_its_set() {
    let desk = Desk::with_keys();
    let cases = crate::vectors("validation.json", "csidh-512");
    for case in cases.iter().filter(|case| case["valid"] == false) {
        let curve = crate::text(case, "curve");
        for command in [
            "validate -",
            "derive --secret alice.key --peer -",
            "import --from circl --params csidh-512 --public -",
        ] {
            desk.feed(command, curve).refused("input: not a valid public key of csidh-512: ");
        }
        let act = format!("act --params csidh-512 --curve {curve}");
        desk.feed(&act, "0").refused("--curve: not a valid curve of csidh-512: ");
    }
}
