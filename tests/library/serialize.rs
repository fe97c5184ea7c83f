//! Keys through `serde`.

use std::fmt::Debug;

use csidh_nike::{AnySet, Csidh512, Error, PublicKey, SecretKey, hybrid};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};

use crate::support::{ALICE, CAROL, HYBRID, bytes, curve, hex, text};

#[test]
fn a_key_is_hex_in_json_and_bytes_in_postcard() {
    let typed = ALICE.public_key();
    let any = PublicKey::<AnySet>::from_pem(typed.to_pem()).unwrap();
    assert_eq!(to_value(typed).unwrap(), json!(hex(typed)));
    assert_eq!(to_value(any).unwrap(), json!(["csidh-512", hex(typed)]));
    assert_eq!(from_value(json!(hex(typed).to_uppercase())).ok(), Some(typed));
    assert_eq!(from_value(json!(["csidh-512", hex(typed)])).ok(), Some(any));

    let bare = [&[64], typed.as_bytes()].concat();
    let named = [b"\x09csidh-512", &bare[..]].concat();
    assert_eq!(postcard::to_slice(&typed, &mut [0; 99]).unwrap(), bare);
    assert_eq!(postcard::to_slice(&any, &mut [0; 99]).unwrap(), named);
    assert_eq!(postcard::from_bytes(&bare), Ok(typed));
    assert_eq!(postcard::from_bytes(&named), Ok(any));
}

#[test]
fn a_key_is_validated_on_the_way_in() {
    let typed = |value: Value| from_value::<PublicKey<Csidh512>>(value).unwrap_err().to_string();
    let any = |value: Value| from_value::<PublicKey<AnySet>>(value).unwrap_err().to_string();
    let (valid, ordinary) = (hex(ALICE.public_key()), curve("csidh-512", "its successor"));
    assert_eq!(
        typed(json!(hex(&ordinary))),
        "not a valid key of this set: the curve is not supersingular"
    );
    assert_eq!(typed(json!("00".repeat(999))), "wrong length: expected 64 bytes, found 999");
    assert_eq!(typed(json!(format!("{valid}0"))), "the public key is not in hex");
    assert_eq!(typed(json!("zz".repeat(64))), "the public key is not in hex");
    assert!(typed(json!(7)).contains("a public key of csidh-512"));
    assert_eq!(any(json!(["csidh-512", hex([0; 64])])), Error::BaseCurve.to_string());
    assert!(any(json!(["rsa", valid])).starts_with("unknown parameter set `rsa`"));
    assert!(any(json!(["csidh-512"])).starts_with("invalid length 1"));
    assert!(postcard::from_bytes::<PublicKey<Csidh512>>(&[&[64], &ordinary[..]].concat()).is_err());
}

#[test]
fn a_hybrid_key_has_the_same_shapes() {
    let typed = CAROL.public_key();
    let (any, digits) = (hybrid::PublicKey::<AnySet>::from(typed), hex(typed.to_bytes()));
    assert_eq!(to_value((typed, any)).unwrap(), json!([digits, ["csidh-512", digits]]));
    assert_eq!(from_value(json!([digits, ["csidh-512", digits]])).ok(), Some((typed, any)));

    let bare = [&[96], &typed.to_bytes()[..]].concat();
    assert_eq!(postcard::to_slice(&typed, &mut [0; 99]).unwrap(), bare);
    assert_eq!(postcard::from_bytes(&bare), Ok(typed));
    let refused =
        from_value::<hybrid::PublicKey<Csidh512>>(json!(digits[..128].to_owned() + &hex([0; 32])));
    assert_eq!(refused.unwrap_err().to_string(), "the key's X25519 part has small order");
}

fn secret_round_trip<K: Serialize + DeserializeOwned + Debug>(case: &Value) {
    let stored = &case["secret_bytes"];
    let key: K = from_value(stored.clone()).unwrap();
    assert_eq!(to_value(&key).unwrap(), *stored);

    let mut buffer = [0; 999];
    let binary = postcard::to_slice(&key, &mut buffer).unwrap();
    assert_eq!(binary[2..], bytes(stored));
    assert_eq!(to_value(postcard::from_bytes::<K>(binary).unwrap()).unwrap(), *stored);

    let refusal = |text: &str| from_value::<K>(json!(text)).unwrap_err().to_string();
    let digits = text(stored);
    assert_eq!(refusal(&digits[2..]), "the key file is damaged: its checksum does not match");
    for text in [format!("{digits}zz"), digits.repeat(99)] {
        assert_eq!(refusal(&text), "the secret key is too long or not in hex");
    }
}

#[test]
fn a_secret_key_is_its_compact_bytes() {
    secret_round_trip::<SecretKey<Csidh512>>(&HYBRID["plain"][0]);
    secret_round_trip::<SecretKey<AnySet>>(&HYBRID["plain"][0]);
    secret_round_trip::<hybrid::SecretKey<Csidh512>>(&HYBRID["hybrid"][0]);
    secret_round_trip::<hybrid::SecretKey<AnySet>>(&HYBRID["hybrid"][0]);
}
