//! Making keys, exchanging them and blinding them.

use base64ct::{Base64, Encoding};
use csidh_nike::{Csidh512, ParameterSet, SecretKey};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::{Desk, Run, text, unhex, vectors};

#[test]
fn both_parties_reach_the_documented_hash() {
    for set in ["csidh-512", "csurf-513", "heo-512"] {
        let desk = Desk::new();
        desk.make_pair("a", set);
        desk.make_pair("b", set);
        let shared = desk.run("derive --secret a.key --peer b.pub").ok();
        assert_eq!(desk.run("derive --secret b.key --peer a.pub").ok(), shared);

        let curve = unhex(&desk.run("derive --secret a.key --peer b.pub --raw").ok());
        let public = |name| unhex(&desk.run(&format!("pubkey {name}.key --format hex")).ok());
        let mut keys = [public("a"), public("b")];
        keys.sort();
        let mut hash = Shake256::default();
        hash.update(format!("csidh-nike shared v1\0{set}\0").as_bytes());
        hash.update(&[curve, keys.concat()].concat());
        let mut expected = [0; 32];
        hash.finalize_xof().read(&mut expected);
        assert_eq!(unhex(&shared), expected);
    }
}

#[test]
fn a_key_is_its_exponents_acting() {
    let desk = Desk::with_keys();
    let exponents =
        desk.run("inspect alice.key --json --exponents").json()["exponents"].to_string();
    let public = desk.run("pubkey alice.key --format hex").ok();
    assert_eq!(desk.feed("act --params csidh-512", &*exponents).ok(), public);

    let bob = desk.run("pubkey bob.key --format hex").ok();
    let shared = desk.feed(&format!("act --params csidh-512 --curve {bob}"), exponents).ok();
    assert_eq!(desk.run("derive --secret alice.key --peer bob.pub --raw").ok(), shared);
    assert_eq!(desk.run("blind bob.pub --secret alice.key --format hex").ok(), shared);
}

#[test]
fn keygen_refuses_what_makes_no_key() {
    let desk = Desk::new();
    desk.run("keygen --params toy-419").refused("toy");
    desk.run("keygen --params csidh-513").misused("csidh-512");
    desk.run("keygen --params csidh-512 --keyspace fastest").misused("ctidh-220");
    desk.run("keygen --seed-file seed").misused("--keyspace");
    let seeded = "keygen --params csidh-512 --keyspace ctidh --seed-file -";
    desk.feed(seeded, [7; 31]).refused("31 raw bytes, where exactly 32");
    desk.feed(seeded, "07".repeat(33)).refused("33 bytes in hex, where a seed has 32");
}

#[test]
fn a_seed_gives_the_key_that_the_library_gives() {
    // This raw seed looks like a byte-order mark and spaces, so trimming it would change the key.
    let mut seed = [b' '; 32];
    seed[..3].copy_from_slice("\u{feff}".as_bytes());
    seed[15] = 0xff;
    let key = SecretKey::from_seed(Csidh512.key_space("ctidh").unwrap(), &seed).unwrap();
    let desk = Desk::with_keys();
    let hex = format!("EFBBBF{}FF{}\r\n", "20".repeat(12), "20".repeat(16));
    for file in [seed.to_vec(), hex.into(), Base64::encode_string(&seed).into()] {
        let made = desk.feed("keygen --params csidh-512 --keyspace ctidh --seed-file -", file).ok();
        assert_eq!(made, key.to_pem().as_str().trim_end());
    }
    assert_eq!(
        desk.feed("blind bob.pub --keyspace ctidh --seed-file -", seed).ok(),
        desk.feed("blind bob.pub --secret -", key.to_pem().as_bytes()).ok(),
    );
}

#[test]
fn a_seed_that_is_text_is_refused_and_its_hex_gives_its_key() {
    let desk = Desk::with_keys();
    let keygen = "keygen --params csidh-512 --keyspace ctidh --seed-file -";
    let utf16 = "\u{feff}from a shell!\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for seed in [
        *b"00112233445566778899aabbccddeeff",
        *b"a passphrase of just 32 letters!",
        Vec::from_iter(utf16).try_into().unwrap(),
    ] {
        desk.feed(keygen, seed).refused("od -An -v -tx1");
        desk.feed("blind bob.pub --keyspace ctidh --seed-file -", seed).refused("64 digits");
        let hex = String::from_iter(seed.map(|byte| format!(" {byte:02x}")));
        let key = SecretKey::from_seed(Csidh512.key_space("ctidh").unwrap(), &seed).unwrap();
        assert_eq!(desk.feed(keygen, hex).ok(), key.to_pem().as_str().trim_end());
    }
    let import = "import --from circl --params csidh-512 --secret -";
    desk.feed(import, "1".repeat(37)).refused("74 digits");
}

#[test]
fn a_secret_file_that_stores_another_public_key_is_refused() {
    let desk = Desk::with_keys();
    let theirs = unhex(&desk.run("pubkey bob.key --format hex").ok());
    for (flag, label) in [("", "CSIDH SECRET KEY"), ("--hybrid", "CSIDH-X25519 SECRET KEY")] {
        let key = desk.run(&format!("keygen --params csidh-512 {flag}")).ok();
        let own = unhex(&desk.feed("pubkey - --format hex", &*key).ok());
        let body = String::from_iter(key.lines().filter(|line| !line.contains('-')));
        let contents = Base64::decode_vec(&body).unwrap();
        let at = contents.windows(64).position(|window| *window == own[..64]).unwrap();
        let storing = |curve: &[u8]| {
            let fields = [&contents[..at], curve, &contents[at + 64..contents.len() - 16]].concat();
            let mut checksum = [0; 16];
            Shake256::digest_xof([label.as_bytes(), &[0], &fields].concat(), &mut checksum);
            let body = Base64::encode_string(&[&fields[..], &checksum].concat());
            format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
        };
        for command in ["pubkey -", "inspect -"] {
            desk.feed(command, storing(&own[..64])).ok();
            desk.feed(command, storing(&theirs)).refused("not its own");
            desk.feed(command, storing(&[1; 64])).refused("not its own");
        }
    }
}

#[test]
fn blinding_over_five_hops_agrees_with_the_sender() {
    let desk = Desk::with_keys();
    let (mut header, mut senders_view) = (desk.read("alice.pub"), desk.read("bob.pub"));
    for hop in 1..=5 {
        desk.save("seed", [hop; 32]);
        let blind = |key| desk.feed("blind - --keyspace ctidh-220 --seed-file seed", key).ok();
        (header, senders_view) = (blind(header), blind(senders_view));
    }
    let shared = desk.feed("derive --raw --secret bob.key --peer -", header).ok();
    assert_eq!(desk.feed("derive --raw --secret alice.key --peer -", senders_view).ok(), shared);
    assert_ne!(desk.run("derive --raw --secret alice.key --peer bob.pub").ok(), shared);
}

#[test]
fn validate_agrees_with_the_vectors() {
    let desk = Desk::new();
    for set in ["csidh-512", "csidh-1024", "csurf-512", "csurf-513", "heo-512", "crads-512"] {
        for case in vectors("validation.json", set) {
            let curve = text(&case, "curve");
            let run = desk.feed(&format!("validate --params {set} -"), curve);
            if case["valid"] == false {
                run.refused(set);
            } else if desk.feed(&format!("act --params {set}"), "0").ok() == curve {
                run.refused("base curve");
            } else {
                assert_eq!(run.ok(), "");
            }
        }
    }
    desk.feed("validate -", [0; 64]).refused("base curve");

    let toy = |curve| desk.feed("validate --params toy-419 -", curve);
    toy(text(&vectors("actions.json", "toy-419")[0], "image").to_owned()).ok();
    toy("0200".into()).refused("singular");
    toy("0000".into()).refused("base curve");
}

#[test]
fn the_portable_backend_can_be_forced_and_agrees() {
    let desk = Desk::with_keys();
    let with = |backend, arguments| {
        Run::from(desk.command(arguments).env("CSIDH_BACKEND", backend).output().unwrap())
    };
    assert_eq!(with("portable", "speed --runs 1 --json").json()[0]["backend"], "portable");
    let derive = "derive --secret alice.key --peer bob.pub";
    assert_eq!(with("portable", derive).ok(), desk.run(derive).ok());
    with("protable", derive).misused("CSIDH_BACKEND");
}
