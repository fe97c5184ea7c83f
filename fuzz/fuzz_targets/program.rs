//! Fuzzes the reader of the `csidh` program. It must terminate, and its results must be
//! well formed.

#![no_main]

use base64ct::{Base64, Encoding};
use csidh_cli::{Contents, Malformed, exponents_vartime, key_file};
use csidh_nike::{AnySet, SecretKey};

const LIMIT: i16 = 1000;
const DEGREES: [u32; 3] = [3, 5, 7];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    match key_file(file, None) {
        Ok(Contents::Pem(block)) => {
            assert!(block.starts_with(b"-----BEGIN ") && block.ends_with(b"-----"));
            if let Err(error) = SecretKey::<AnySet>::from_pem(&*block) {
                assert_printable(&error.to_string());
            }
        }
        Ok(Contents::Decoded(bytes, _)) => {
            assert_reads(
                &String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))),
                &bytes,
            );
            // Short base64 without padding could be read as hex, so only padded base64 is checked.
            if bytes.len() % 3 != 0 {
                assert_reads(&Base64::encode_string(&bytes), &bytes);
            }
        }
        Ok(Contents::Raw(_)) => panic!("no raw bytes were asked for"),
        Err(Malformed::Other(message)) => assert_printable(&message),
        Err(Malformed::OddHex(digits)) => assert_eq!(digits % 2, 1),
        Err(Malformed::Binary) => assert!(!file.iter().all(u8::is_ascii_graphic)),
    }
    let [one, several] = [false, true].map(|several| {
        let read = vectors(file, several).inspect_err(|message| assert_printable(message)).ok()?;
        assert!(
            read.iter().all(|vector| (1..=DEGREES.len()).contains(&vector.len()))
                && (several || read.len() == 1)
        );
        assert!(read.concat().iter().all(|value| value.abs() <= LIMIT));
        assert_eq!(vectors(format!("{read:?}").as_bytes(), several).as_ref(), Ok(&read));
        Some(read.concat())
    });
    // The flag only groups the exponents.
    assert!(one.zip(several).is_none_or(|(one, several)| one == several));
});

fn vectors(file: &[u8], several: bool) -> Result<Vec<Vec<i16>>, String> {
    let read = exponents_vartime(file, &DEGREES, several)?;
    Ok(read.iter().map(|(_, vector)| vector.to_vec()).collect())
}

fn assert_reads(text: &str, bytes: &[u8]) {
    let again = key_file(text.as_bytes(), None);
    assert!(matches!(again, Ok(Contents::Decoded(again, _)) if *again == bytes));
}

/// Checks that a message is printable ASCII, so that no file can send escape sequences to a
/// terminal.
fn assert_printable(message: &str) {
    assert!(message.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
}
