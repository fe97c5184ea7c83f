//! Key files are read however they were saved, and a wrong file is refused with a helpful message.

use base64ct::{Base64, Encoding};

use crate::{Desk, unhex};

/// Returns the text as various editors and shells would save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        format!("The key of Zoë\n\n    {}", text.replace('\n', "\n\n    ")).into(),
        text.replace('\n', " ").into(),
        text.trim_end().into(),
        text.replace(' ', "\u{a0}").into(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_secret() {
    let desk = Desk::with_keys();
    let shared = desk.run("derive --secret alice.key --peer bob.pub").ok();
    for file in resaved(&desk.read("alice.key")) {
        assert_eq!(desk.feed("derive --secret - --peer bob.pub", file).ok(), shared);
    }

    let hex = desk.run("pubkey bob.key --format hex").ok();
    let colons = unhex(&hex).into_iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>();
    let wrapped = colons.chunks(15).map(|line| line.join(":")).collect::<Vec<_>>().join(":\n");
    let base64 = Base64::encode_string(&unhex(&hex));
    let files =
        [desk.read("bob.pub"), hex.clone(), wrapped, base64].map(|text| resaved(&text)).concat();
    for file in files.into_iter().chain([unhex(&hex)]) {
        assert_eq!(desk.feed("derive --secret alice.key --peer -", file).ok(), shared);
    }
}

#[test]
fn pem_is_read_from_a_string_literal_and_from_a_signed_mail() {
    let desk = Desk::with_keys();
    let (pem, expected) = (desk.read("bob.pub"), desk.run("inspect bob.pub").ok());
    let signed = |body: &str| {
        let body = body.replace("-----BEGIN", "- -----BEGIN").replace("-----END", "- -----END");
        format!(
            "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\nMy key:\n{body}\n\
             -----BEGIN PGP SIGNATURE-----\n\niHUEARYKAB0WIQ==\n=AbCd\n-----END PGP SIGNATURE-----\n"
        )
    };
    let json = serde_json::json!({ "key": pem.replace('\n', "\r\n") }).to_string();
    for file in [pem.replace('\n', "\\n"), json, signed(&pem)] {
        assert_eq!(desk.feed("inspect -", file).ok(), expected);
    }
    let hex = desk.run("pubkey bob.key --format hex").ok();
    desk.feed("inspect -", signed(&hex)).refused("signed mail");
}

#[test]
fn a_dump_with_offsets_is_named() {
    let desk = Desk::with_keys();
    for bytes in [unhex(&desk.run("pubkey bob.key --format hex").ok()), desk.read("bob.pub").into()]
    {
        let line = |(row, bytes): (usize, &[u8])| {
            let pair = |pair: &[u8]| String::from_iter(pair.iter().map(|b| format!("{b:02x}")));
            let hex = Vec::from_iter(bytes.chunks(2).map(pair)).join(" ");
            let shown = |&byte: &u8| if (32..127).contains(&byte) { byte.into() } else { '.' };
            format!("{:08x}: {hex:<39}  {}\n", 16 * row, String::from_iter(bytes.iter().map(shown)))
        };
        let dump = String::from_iter(bytes.chunks(16).enumerate().map(line));
        desk.feed("validate -", dump).refused("xxd -p");
    }
}

#[test]
fn the_wrong_key_is_named_for_what_it_is() {
    let desk = Desk::with_keys();
    desk.run("derive --secret bob.pub --peer alice.key").refused("swapped");
    desk.run("derive --secret bob.pub --peer alice.pub").refused("bob.pub: holds a public key");
    desk.run("derive --secret bob.key --peer alice.key").refused("alice.key: holds a secret key");
    desk.run("derive --secret - --peer -").misused("standard input");
    desk.run("validate alice.key").refused("holds a secret key");
    desk.run("inspect alice.pub --exponents").refused("no exponents");
    desk.run("pubkey absent.key").refused("absent.key: ");

    let as_peer = |file: &str| desk.feed("derive --secret alice.key --peer -", file);
    for set in ["csidh-1024", "csurf-512"] {
        desk.make_pair(set, set);
        let hex = desk.run(&format!("pubkey {set}.key --format hex")).ok();
        for file in [desk.read(&format!("{set}.pub")), hex] {
            as_peer(&file).refused(&format!("a key of {set}, where one of csidh-512 is needed\n"));
        }
    }
    as_peer("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA bob@host\n").refused("OpenSSH");
    let pem = |label| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    desk.feed("pubkey -", pem("OPENSSH PRIVATE KEY")).refused("OpenSSH");
    as_peer(&pem("CERTIFICATE")).refused("CERTIFICATE");
    as_peer(&(desk.read("alice.pub") + &desk.read("bob.pub"))).refused("several");
    as_peer("").refused("empty");
    assert!(as_peer(&"06".repeat(63)).refused("63").contains("64"));
    assert!(as_peer(&"\x06".repeat(65)).refused("65").contains("64"));
}

#[test]
fn a_damaged_secret_is_refused_and_never_quoted() {
    let desk = Desk::with_keys();
    let key = desk.read("alice.key");
    let body: String = key.lines().filter(|line| !line.starts_with('-')).collect();
    let is_quoted = |error: &str| (0..body.len() - 8).any(|at| error.contains(&body[at..at + 8]));
    for at in (0..key.len() - 1).step_by(3) {
        let mut changed = key.clone().into_bytes();
        changed[at] = if changed[at] == b'Q' { b'g' } else { b'Q' };
        for file in [&changed[..], &key.as_bytes()[..at]] {
            let error = desk.feed("pubkey -", file).refused("standard input: ");
            assert!(!is_quoted(&error), "{error}");
        }
    }

    // A seed that is given in place of its file's name must not appear in the message either.
    let seed = "5eed".repeat(16);
    let error = desk
        .run(&format!("keygen --params csidh-512 --keyspace ctidh --seed-file {seed}"))
        .refused("name");
    assert!(!error.contains("5eed"));
}

#[test]
fn the_size_limit_is_64_kib() {
    let desk = Desk::with_keys();
    let padded = |len: usize| {
        let key = desk.read("bob.pub");
        "\n".repeat(len - key.len()) + &key
    };
    desk.save("largest", padded(65536));
    desk.run("validate largest").ok();
    desk.save("larger", padded(65537));
    desk.run("validate larger").refused("64 KiB");
}

#[test]
fn no_file_is_overwritten() {
    let desk = Desk::with_keys();
    let before = desk.read("alice.key");
    for command in [
        "keygen",
        "pubkey alice.key",
        "derive --secret alice.key --peer bob.pub",
        "blind bob.pub --secret alice.key",
        "export --to highctidh bob.pub",
        "import --from circl --params csidh-512 --public bob.pub",
        "plan --params toy-419 --svg",
    ] {
        desk.run(&format!("{command} -o alice.key")).refused("alice.key: already exists");
    }
    assert_eq!(desk.read("alice.key"), before);
}
