//! CSIDH and X25519 in one exchange, so that an attacker must break both.
//!
//! `cargo run --release -p csidh-nike --example hybrid --features hybrid,csidh-4096`

use base16ct::HexDisplay;
use csidh_nike::hybrid::{PublicKey, SecretKey};
use csidh_nike::{Csidh4096, Error};
use zeroize::Zeroizing;

/// Derives the chat key from our secret key and the other party's 544-byte public key.
fn chat_key(ours: &SecretKey<Csidh4096>, theirs: &[u8]) -> Result<Zeroizing<[u8; 32]>, Error> {
    let shared = ours.diffie_hellman(&PublicKey::from_bytes(theirs)?);
    let mut key = Zeroizing::new([0; 32]);
    shared.derive_key("example chat v1", &mut *key);
    Ok(key)
}

fn main() -> Result<(), Error> {
    let mut rng = rand::rng();
    let (alice, bob) = (SecretKey::generate(&mut rng), SecretKey::generate(&mut rng));

    let key = chat_key(&alice, &bob.public_key().to_bytes())?;
    assert_eq!(key, chat_key(&bob, &alice.public_key().to_bytes())?);
    println!("Both derive {:x}", HexDisplay(&*key));
    Ok(())
}
