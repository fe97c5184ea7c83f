//! The reader gives back what was saved, however it was saved, and never panics.

mod exponents;

use base64ct::{Base64, Encoding as _};
use csidh_cli::{Contents, Malformed, key_file, looks_like_text};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed};

const LABEL: &str = "CTIDH-1024 PRIVATE KEY";

/// The ways in which an editor or a shell may change a text when saving it.
#[derive(Clone, Debug)]
struct Habits {
    title: &'static str,
    indent: &'static str,
    line_end: &'static str,
    last_line_end: bool,
    byte_order_mark: bool,
    /// How to write a UTF-16 code unit as bytes, or `None` to save the file as UTF-8.
    utf16: Option<fn(u16) -> [u8; 2]>,
}

impl Habits {
    fn save(&self, lines: impl IntoIterator<Item = String>) -> Vec<u8> {
        let lines = [self.title.to_owned()].into_iter().chain(lines);
        let lines =
            lines.filter(|line| !line.is_empty()).map(|line| self.indent.to_owned() + &line);
        let mut text = lines.collect::<Vec<_>>().join(self.line_end);
        if self.last_line_end {
            text += self.line_end;
        }
        // Without a byte-order mark, the reader can decode UTF-16 only if the text is ASCII.
        if self.byte_order_mark || (self.utf16.is_some() && !text.is_ascii()) {
            text.insert(0, '\u{feff}');
        }
        match self.utf16 {
            Some(bytes) => text.encode_utf16().flat_map(bytes).collect(),
            None => text.into_bytes(),
        }
    }
}

prop_compose! {
    fn habits()(
        title in select(&["", "Key of Zoë 🔑", "# made 2024-05-01", "my key:"][..]),
        indent in select(&["", "    ", "\t", "\u{a0}\u{a0}"][..]),
        line_end in select(&["\n", "\r\n", "\r", "\n\n", " \r\n"][..]),
        last_line_end: bool,
        byte_order_mark: bool,
        utf16 in select(vec![None, Some(u16::to_le_bytes as fn(_) -> _), Some(u16::to_be_bytes)]),
    ) -> Habits {
        Habits { title, indent, line_end, last_line_end, byte_order_mark, utf16 }
    }
}

fn pem_lines(key: &[u8], columns: usize) -> Vec<String> {
    let digits = Base64::encode_string(key).into_bytes();
    let body = digits.chunks(columns).map(|line| String::from_utf8(line.to_vec()).unwrap());
    let [begin, end] = ["BEGIN", "END"].map(|word| [format!("-----{word} {LABEL}-----")]);
    begin.into_iter().chain(body).chain(end).collect()
}

#[track_caller]
fn decoded(file: &[u8]) -> (Vec<u8>, &'static str) {
    match key_file(file, None) {
        Ok(Contents::Decoded(bytes, form)) => (bytes.to_vec(), form),
        other => panic!("{:?}", other.err()),
    }
}

/// Generates random files from the fragments that the decoders treat specially.
fn debris() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "-----BEGIN |-----END |-----|A|0x|f|7|=|\n|\r| |,|#|-|.0|\u{2212}|\u{feff}|\0|ssh-|\\|(|)|[|]|\t";
    let piece = select(pieces.split('|').collect::<Vec<_>>()).prop_map(Vec::from);
    vec(prop_oneof![9 => piece, 1 => vec(any::<u8>(), 1..3)], 0..24).prop_map(|file| file.concat())
}

fn is_plain(message: &str) -> bool {
    message.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

fn config() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(419),
        failure_persistence: None,
        rng_algorithm: RngAlgorithm::XorShift,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn pem_comes_back_without_its_surroundings(
        key in vec(any::<u8>(), 1..300), columns in 1..500_usize, habits in habits(),
    ) {
        let lines = pem_lines(&key, columns);
        let Ok(Contents::Pem(text)) = key_file(&habits.save(lines.clone()), None) else { panic!() };
        let text = str::from_utf8(&text).unwrap();
        prop_assert!(text.split_ascii_whitespace().eq(lines.join(" ").split(' ')), "{}", text);
    }

    #[test]
    fn base64_comes_back_as_bytes(
        key in vec(any::<u8>(), 32..300), columns in 24..500_usize, habits in habits(),
    ) {
        let lines = pem_lines(&key, columns);
        prop_assert_eq!(decoded(&habits.save(lines[1..lines.len() - 1].to_vec())), (key, "base64"));
    }

    #[test]
    fn hex_comes_back_as_bytes(
        key in vec(any::<u8>(), 1..300),
        per_line in 1..300_usize,
        upper: bool,
        (prefix, separator) in select(&[("", ""), ("", ":"), ("", " "), ("", "-"), ("0x", ", ")][..]),
        habits in habits(),
    ) {
        let hex = |b: &u8| if upper { format!("{prefix}{b:02X}") } else { format!("{prefix}{b:02x}") };
        let lines = key.chunks(per_line).map(|line| Vec::from_iter(line.iter().map(hex)).join(separator));
        prop_assert_eq!(decoded(&habits.save(lines)), (key, "hex"));
    }

    #[test]
    fn a_file_of_the_raw_length_is_left_alone(file in debris()) {
        let Ok(Contents::Raw(bytes)) = key_file(&file, Some(file.len())) else { panic!() };
        prop_assert_eq!(&*bytes, &file);
    }

    #[test]
    fn debris_is_refused_in_plain_words_or_handed_on(file in debris()) {
        prop_assert!(match key_file(&file, None) {
            Ok(Contents::Pem(text)) => text.starts_with(b"-----BEGIN ") && text.ends_with(b"-----"),
            Ok(Contents::Decoded(bytes, _)) => !bytes.is_empty(),
            Ok(Contents::Raw(_)) => false,
            Err(Malformed::Other(message)) => is_plain(&message),
            Err(Malformed::OddHex(digits)) => digits % 2 == 1,
            Err(Malformed::Binary) => !file.iter().all(u8::is_ascii_graphic),
        }, "{:?}", file);
    }
}

#[test]
fn each_fault_of_a_key_file_has_its_own_error() {
    let block = "-----BEGIN A-----\nAAAA\n-----END A-----\n";
    let base64 = Base64::encode_string(&[0xc4; 32]);
    let cases = [
        (" \r\n\u{feff}", "is empty"),
        ("hello, world", "no PEM, hex or base64"),
        ("\x01\x02\x03", "Binary"),
        ("ssh-ed25519 AAAAC3Nz me@host", "an OpenSSH public key"),
        (&format!("ssh-ed25519 {base64}"), "an OpenSSH public key"),
        ("00ff\n00fg", "line 2 is not hex"),
        ("0123456789abcdef0123456789abcdeg\n00", "line 1 is not hex"),
        ("00f", "OddHex(3)"),
        (base64.trim_end_matches('='), "padding"),
        (&base64[1..], "cut short"),
        (&format!("{base64}\n{base64}"), "too long"),
        (&format!("a: {base64}\nb: {base64}"), "line 1 is not hex or base64"),
        (&block.replace("END A-----", "END A"), "line 3 of the PEM"),
        (&block.replace("AAAA", "AA?A"), "line 2 of the PEM"),
        (&block[1..], "no BEGIN"),
        (&block[..22], "no END"),
        (&block.repeat(2), "several"),
    ];
    for (file, cause) in cases {
        let error = format!("{:?}", key_file(file.as_bytes(), None).err());
        assert!(error.contains(cause), "{file:?}: {error}");
    }
}

#[test]
fn base64_may_stand_after_its_name_or_in_quotes() {
    let base64 = Base64::encode_string(&[0xc4; 74]);
    for file in [format!("pq_ctidhP512_sec_key: {base64}\n"), format!("\"{base64}\"")] {
        assert_eq!(decoded(file.as_bytes()), (vec![0xc4; 74], "base64"));
    }
}

#[test]
fn utf16_without_its_mark_may_have_any_title() {
    let file = Vec::from_iter("Zoë 🔑\n00ff\n".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(decoded(&file), (vec![0, 0xff], "hex"));
}

#[test]
fn text_is_told_from_random_bytes() {
    for text in ["00112233", "correct horse\n", "пароль", "密码 🔑"] {
        assert!(looks_like_text(text.as_bytes()), "{text}");
    }
    assert!(looks_like_text(b"\xff\xfep\0w\0\r\0\n\0") && looks_like_text(b"\0p\0w"));
    for bytes in
        [&b"abc\x01"[..], b"\0\0\0\0", b"p\0\0w", b"abc\x80", b"\xc3abc", b"abc\xff", b"\xe5\xafa"]
    {
        assert!(!looks_like_text(bytes), "{bytes:?}");
    }
}
