//! The calls of the library that touch a secret, as an application makes them.
//!
//! The library is generic over the set, so it is traced with both `Csidh512` and `AnySet`.

use csidh_evidence::{Replay, Seeded};
use csidh_fp::reveal;
use csidh_nike::__shared::HighctidhSize;
use csidh_nike::hazmat::{Curve, Exponents, SharedCurve};
use csidh_nike::kem::{DecapsulationKey, Encapsulate, TryDecapsulate};
use csidh_nike::rand_core::Rng;
use csidh_nike::subtle::ConstantTimeEq;
use csidh_nike::{AnySet, BlindingKey, Csidh512, Error, KeySpace, ParameterSet, PublicKey};
use csidh_nike::{SecretKey, circl, highctidh, hybrid};

use crate::{assert_secret, case, secret, text};

/// The fastest key space that highctidh also supports.
const SPACE: &str = "ctidh-220";

/// Traces everything from a seed to a key file and back. Each kind of key costs one group action.
pub(crate) fn files() {
    let stream = secret(Seeded::new("taint").bytes::<65536>());
    for set in AnySet::all() {
        case(&format!("{set} seeds and bounds"), || set.key_spaces().for_each(sample));
        if ["csidh-512", "csidh-1024", "csidh-2048"].contains(&set.name()) {
            let space = set.key_space("ctidh").unwrap();
            let rng = &mut Replay(&stream);
            let name = format!("{set} highctidh's sampler");
            let key = case(&name, || highctidh::sample(space, |out| rng.fill_bytes(out)));
            assert_secret_exponents(&(&key.unwrap()).into());
        }
    }
    let key = generate(Csidh512);
    case("Csidh512 key files", || text::library(&key)).unwrap();
    let key = SecretKey::<AnySet>::from_pem(key.to_pem()).unwrap();
    case("AnySet key files", || text::library(&key)).unwrap();
    case("the program's files", || text::program(&key));
    case("compact secret keys and conversions", || {
        let read = SecretKey::<AnySet>::from_bytes(&secret_copy(&key.to_bytes()))?;
        let typed = SecretKey::<Csidh512>::try_from(&read)?;
        assert_secret_exponents(&(&BlindingKey::<AnySet>::from(&BlindingKey::from(&typed))).into());
        Ok::<_, Error>(())
    })
    .unwrap();

    let key = generate_hybrid();
    case("hybrid key files", || hybrid_files(&key)).unwrap();
}

fn hybrid_files(key: &hybrid::SecretKey<Csidh512>) -> Result<(), Error> {
    let from_file = hybrid::SecretKey::<AnySet>::from_pem(key.to_pem())?;
    let from_bytes = hybrid::SecretKey::<AnySet>::from_bytes(&secret_copy(&from_file.to_bytes()))?;
    let bytes = hybrid::SecretKey::<Csidh512>::try_from(&from_bytes)?.to_bytes();
    // The X25519 secret stands just before the checksum.
    assert_secret(&bytes[bytes.len() - 48..][..32]);
    Ok(())
}

/// Traces the calls that cost a group action each: exchanges, blinding and the KEM.
pub(crate) fn exchanges() {
    let (key, peer) = (generate(Csidh512), peer(Csidh512));
    let shared = case("Csidh512 exchange", || key.diffie_hellman(&peer));
    assert_secret(shared.as_bytes());
    case("keys for a purpose, equality and contribution", || {
        let mut derived = [0; 200];
        shared.derive_key("taint", &mut derived);
        assert_secret(&derived);
        assert!(shared.was_contributory() && bool::from(reveal(shared.ct_eq(&shared.clone()))));
    });
    any_set(Csidh512.into()).unwrap();
    secret_curve_as_public_key(512).unwrap();

    let (key, hybrid_peer) = (generate_hybrid(), [peer.as_bytes(), &[9; 32]].concat());
    let hybrid_peer = hybrid::PublicKey::from_bytes(&hybrid_peer).unwrap();
    assert_secret(case("hybrid exchange", || key.diffie_hellman(&hybrid_peer)).as_bytes());

    // Only the hybrid KEM is traced. The plain KEM runs the same code on the plain exchange above.
    let seed = secret([7; 32]);
    let (ciphertext, sent) =
        case("encapsulation", || key.public_key().encapsulate_with_rng(&mut Replay(&seed)));
    assert_secret(&sent);
    let received =
        case("decapsulation", || DecapsulationKey::from(&key).try_decapsulate(&ciphertext));
    assert_secret(&received.unwrap());
}

fn any_set(set: AnySet) -> Result<(), Error> {
    let stream = secret([5; 96]);
    let (key, peer, rng) = (generate(set), peer(set), &mut Replay(&stream));
    assert_secret(case("AnySet exchange", || key.diffie_hellman_with_rng(&peer, rng))?.as_bytes());
    case("blinding", || {
        peer.blind_with_rng(&BlindingKey::generate_in(key.key_space(), rng)?, rng)
    })?;

    let shared = case("blinding a shared curve", || {
        SharedCurve::new(&key, &peer)?.blind(&BlindingKey::from(&key))
    })?;
    assert_secret(shared.as_bytes());
    case("that curve read as a public key", || PublicKey::from_bytes_in(set, shared.as_bytes()))?;
    let hash = case("shared curves of highctidh and CIRCL", || {
        let raw = highctidh::shared_curve_to_bytes(&shared)?;
        highctidh::hash_shared_curve(&circl::shared_curve_from_bytes(set, raw.as_bytes())?)
    });
    assert_secret(hash?.as_bytes());
    let packed = case("CIRCL's secret keys", || {
        circl::secret_key_to_bytes(&circl::secret_key_from_bytes(set, &secret([0x1f; 37]))?)
    });
    assert_secret(packed?.as_bytes());

    let exponents = Exponents::from(&key);
    let (negated, sum) = case("negations and sums of exponents", || {
        let negated = exponents.negated()?;
        let sum = exponents.sum_in(&negated, key.key_space())?;
        Ok::<_, Error>((negated, sum))
    })?;
    assert_secret_exponents(&negated);
    assert_secret_exponents(&sum);
    let image =
        case("two keys in turn", || Curve::from(&peer).act_in_turn([&exponents, &negated]))?;
    assert_secret(&case("a twist and its j-invariant", || image.twist().j_invariant()));
    Ok(())
}

/// What the stand-ins for highctidh do in `FromBytes` and `Blind`, when Katzenpost's Sphinx gives
/// them a shared curve.
fn secret_curve_as_public_key(size: u32) -> Result<(), Error> {
    let size = HighctidhSize::new(size).unwrap();
    let bytes = secret_copy(&highctidh::public_key_to_bytes(&peer(size.set()?))?);
    let factor =
        size.write_secret(&BlindingKey::from_seed(size.key_space()?, &secret([2; 32]))?)?;
    let curve = case("a secret curve read as a public key", || size.read_peer(&bytes))?;
    assert_secret(curve.as_bytes());
    assert_secret(&case("that curve blinded", || size.write_curve(&size.act(&curve, &factor)?))?);
    Ok(())
}

fn sample(space: KeySpace<AnySet>) {
    let drawn = Exponents::from_seed(space, &secret([1; 32]));
    assert_secret_exponents(&Exponents::new(space, drawn.as_slice()).unwrap());
}

fn generate<P: ParameterSet>(set: P) -> SecretKey<P> {
    let (space, seed) = (set.key_space(SPACE).unwrap(), secret([3; 32]));
    let key = case("key generation", || SecretKey::generate_in(space, &mut Replay(&seed))).unwrap();
    assert_secret_exponents(&(&key).into());
    key
}

fn generate_hybrid() -> hybrid::SecretKey<Csidh512> {
    let (space, seed) = (Csidh512.key_space(SPACE).unwrap(), secret([4; 32]));
    case("hybrid key generation", || hybrid::SecretKey::generate_in(space, &mut Replay(&seed)))
        .unwrap()
}

/// Copies the bytes and marks all of them as secret, as if they had been read from storage.
fn secret_copy(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().map(secret).collect()
}

fn peer<P: ParameterSet>(set: P) -> PublicKey<P> {
    let step = Exponents::unbounded_vartime(set, &[0, 0, 0, 1]).unwrap();
    PublicKey::try_from(&Curve::base(set).act(&step).unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn assert_secret_exponents<P: ParameterSet>(exponents: &Exponents<P>) {
    assert_secret(&exponents.as_slice().iter().map(|&value| value as u8).collect::<Vec<_>>());
}
