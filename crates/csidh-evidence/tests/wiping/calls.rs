//! A case for each public function of the plain keys, on `csidh-512`.

use std::cell::Cell;

use base64ct::{Base64, Encoding};
use csidh_evidence::{Replay, Seeded};
use csidh_nike::hazmat::{Curve, Exponents, SharedCurve};
use csidh_nike::{
    AnySet, BlindingKey, Csidh512, KeyKind, ParameterSet, SecretKey, circl, highctidh,
};

use crate::report::{Report, check};

pub(crate) const SEEDS: [[u8; 32]; 2] = [[1; 32], [2; 32]];

/// A generator for the random points of an action.
pub(crate) fn fresh() -> Replay<'static> {
    Replay(&[3; 32])
}

/// Checks the calls whose code differs between a marker type and `AnySet`.
pub(crate) fn exchanges(report: &mut Report) {
    let keys = SEEDS.map(|seed| SecretKey::<Csidh512>::generate(&mut Replay(&seed)));
    let any_keys = keys.each_ref().map(|key| SecretKey::<AnySet>::from_pem(key.to_pem()).unwrap());
    let (peer, any_peer) = (keys[0].public_key(), any_keys[0].public_key());
    let public = keys.each_ref().map(|key| key.public_key().to_bytes());
    let public = public.each_ref().map(|bytes| &bytes[..]);

    check! { report, public;
        "SecretKey<P>::generate":
            seed in SEEDS => SecretKey::<Csidh512>::generate(&mut Replay(seed)),
        "BlindingKey<P>::generate":
            seed in SEEDS => BlindingKey::<Csidh512>::generate(&mut Replay(seed)),
        "SecretKey<P>::diffie_hellman": key in keys => key.diffie_hellman(&peer),
        "SecretKey<P>::diffie_hellman_with_rng":
            key in keys => key.diffie_hellman_with_rng(&peer, &mut fresh()),
        "SecretKey<AnySet>::diffie_hellman": key in any_keys => key.diffie_hellman(&any_peer),
        "SecretKey<AnySet>::diffie_hellman_with_rng":
            key in any_keys => key.diffie_hellman_with_rng(&any_peer, &mut fresh()),
    }

    let (curve, exponents) = (Curve::from(&peer), keys.each_ref().map(Exponents::from));
    // In a pool of one thread, parallel calls run on the stack that is searched.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        check! { report, public;
            "SecretKey<P>::diffie_hellman_batch": key in keys => key.diffie_hellman_batch(&[peer; 2]),
            "SecretKey<AnySet>::diffie_hellman_batch":
                key in any_keys => key.diffie_hellman_batch(&[any_peer; 2]),
            "hazmat::Curve<P>::act_batch":
                values in exponents => Curve::act_batch([(&curve, values); 2]),
        }
    });
}

/// Checks the calls that are generic over the set, whether it is a marker type or `AnySet`.
pub(crate) fn others<P: ParameterSet>(report: &mut Report, set: P) {
    let space = set.key_space("ctidh-220").unwrap();
    let keys = SEEDS.map(|seed| SecretKey::from_seed(space, &seed).unwrap());
    let peer = SecretKey::from_seed(space, &[3; 32]).unwrap().public_key();
    let files = keys.each_ref().map(SecretKey::to_pem);
    let exponents = keys.each_ref().map(Exponents::from);
    let zero = Exponents::new(space, &[]).unwrap();
    let blinding = keys.each_ref().map(BlindingKey::from);
    let curves = exponents.each_ref().map(|values| Curve::from(&peer).act(values).unwrap());

    let public = keys.iter().map(SecretKey::public_key);
    let public: Vec<_> = public.chain(blinding.iter().map(|b| peer.blind(b).unwrap())).collect();
    let public: Vec<&[u8]> = public.iter().map(AsRef::as_ref).collect();

    check! { report, public;
        "SecretKey<P>::from_seed": seed in SEEDS => SecretKey::from_seed(space, seed),
        "SecretKey<P>::generate_in":
            seed in SEEDS => SecretKey::generate_in(space, &mut Replay(seed)),
        "SecretKey<P>::to_pem": key in keys => key.to_pem(),
        "SecretKey<P>::from_pem": file in files => SecretKey::<P>::from_pem(file),
        "SecretKey<P>::public_key": key in keys => key.public_key(),
        "BlindingKey<P>::from_seed": seed in SEEDS => BlindingKey::from_seed(space, seed),
        "BlindingKey<P>::generate_in":
            seed in SEEDS => BlindingKey::generate_in(space, &mut Replay(seed)),
        "BlindingKey<P>::from<&SecretKey<P>>": key in keys => BlindingKey::from(key),
        "BlindingKey<P>::try_from<&Exponents<P>>":
            values in exponents => BlindingKey::try_from(values),
        "PublicKey<P>::blind": key in blinding => peer.blind(key),
        "PublicKey<P>::blind_with_rng": key in blinding => peer.blind_with_rng(key, &mut fresh()),
        "hazmat::Exponents<P>::from_seed": seed in SEEDS => Exponents::from_seed(space, seed),
        "hazmat::Exponents<P>::new": values in exponents => Exponents::new(space, values.as_slice()),
        "Exponents<P>::from<&SecretKey<P>>": key in keys => Exponents::from(key),
        "Exponents<P>::from<&BlindingKey<P>>": key in blinding => Exponents::from(key),
        "hazmat::Curve<P>::act": values in exponents => Curve::base(set).act(values),
        "hazmat::Curve<P>::act_with_rng":
            values in exponents => Curve::base(set).act_with_rng(values, &mut fresh()),
        "hazmat::Curve<P>::act_in_turn":
            values in exponents => Curve::base(set).act_in_turn([values, values]),
        "hazmat::Curve<P>::from_bytes": curve in curves => Curve::from_bytes(set, curve.as_bytes()),
        "hazmat::Curve<P>::twist": curve in curves => curve.twist(),
        "hazmat::Curve<P>::j_invariant": curve in curves => curve.j_invariant(),
        "hazmat::Exponents<P>::negated": values in exponents => values.negated(),
        "hazmat::Exponents<P>::sum_in": values in exponents => values.sum_in(&zero, space),
        "hazmat::Curve<P>::eq": curve in curves => curve.eq(std::hint::black_box(curve)),
        "hazmat::SharedCurve<P>::new": key in keys => SharedCurve::new(key, &peer),
        "hazmat::SharedCurve<P>::new_with_rng":
            key in keys => SharedCurve::new_with_rng(key, &peer, &mut fresh()),
    }

    let shared = keys.each_ref().map(|key| SharedCurve::new(key, &peer).unwrap());
    check! { report, public;
        "hazmat::SharedCurve<P>::from<&Curve<P>>": curve in curves => SharedCurve::from(curve),
        "hazmat::SharedCurve<P>::was_contributory": curve in shared => curve.was_contributory(),
        "hazmat::SharedCurve<P>::blind": curve in shared => curve.blind(&blinding[0]),
        "hazmat::SharedCurve<P>::blind_with_rng":
            key in blinding => shared[0].blind_with_rng(key, &mut fresh()),
    }
    highctidh_calls(report, &keys, &shared);
    circl_calls(report, set, &shared);
}

fn highctidh_calls<P: ParameterSet>(
    report: &mut Report,
    keys: &[SecretKey<P>; 2],
    shared: &[SharedCurve<P>; 2],
) {
    use highctidh::*;

    let (set, space) = (keys[0].set(), keys[0].key_space());
    let public = keys.each_ref().map(SecretKey::public_key);
    let raw = shared.each_ref().map(|curve| shared_curve_to_bytes(curve).unwrap());
    let theirs = keys.each_ref().map(|key| secret_key_to_bytes(key).unwrap());
    let wrapped =
        theirs.each_ref().map(|key| wrap_pem(KeyKind::Secret, space, key.as_bytes()).unwrap());
    let hybrids = theirs.each_ref().map(|key| {
        let body = Base64::encode_string(&[key.as_bytes(), &[0x5a; 32]].concat());
        let label = "CTIDH512-X25519 PRIVATE KEY";
        format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
    });
    assert!(hybrids.iter().all(|file| unwrap_hybrid_pem(file).is_ok()));
    let streams = ["first", "second"].map(|name| Seeded::new(name).bytes::<16384>().to_vec());
    // The position in the stream is public but differs between the two runs, so it is stored
    // outside the part of the stack that is compared.
    let used = &Cell::new(0);
    let fill = |stream: &[u8], out: &mut [u8]| {
        out.copy_from_slice(&stream[used.replace(used.get() + out.len())..used.get()]);
    };

    check! { report, public.each_ref().map(AsRef::as_ref);
        "highctidh::secret_key_to_bytes": key in keys => secret_key_to_bytes(key),
        "highctidh::secret_key_from_bytes":
            key in theirs => secret_key_from_bytes(set, key.as_bytes()),
        "highctidh::secret_key_from_bytes_in":
            key in theirs => secret_key_from_bytes_in(space, key.as_bytes()),
        "highctidh::blinding_key_from_bytes":
            key in theirs => blinding_key_from_bytes(set, key.as_bytes()),
        "highctidh::wrap_pem": key in theirs => wrap_pem(KeyKind::Secret, space, key.as_bytes()),
        "highctidh::unwrap_pem": file in wrapped => unwrap_pem(file),
        "highctidh::unwrap_hybrid_pem": file in hybrids => unwrap_hybrid_pem(file),
        "highctidh::wrap_xx_pem":
            key in theirs => wrap_xx_pem(KeyKind::Secret, space, key.as_bytes()),
        "Bytes::eq": key in theirs => key.eq(std::hint::black_box(key)),
        "highctidh::shared_curve_to_bytes": curve in shared => shared_curve_to_bytes(curve),
        "highctidh::hash_shared_curve": curve in shared => hash_shared_curve(curve),
        "highctidh::shared_curve_from_bytes":
            curve in raw => shared_curve_from_bytes(set, curve.as_bytes()),
        "highctidh::sample": stream in streams => {
            used.set(0);
            sample(space, |out| fill(stream, out))
        },
    }
}

fn circl_calls<P: ParameterSet>(report: &mut Report, set: P, shared: &[SharedCurve<P>; 2]) {
    use circl::*;

    let space = set.key_space("original").unwrap();
    let keys = SEEDS.map(|seed| SecretKey::from_seed(space, &seed).unwrap());
    let public = keys.each_ref().map(SecretKey::public_key);
    let packed = keys.each_ref().map(|key| secret_key_to_bytes(key).unwrap());
    let raw = shared.each_ref().map(|curve| shared_curve_to_bytes(curve).unwrap());

    check! { report, public.each_ref().map(AsRef::as_ref);
        "circl::secret_key_to_bytes": key in keys => secret_key_to_bytes(key),
        "circl::secret_key_from_bytes": key in packed => secret_key_from_bytes(set, key.as_bytes()),
        "circl::secret_key_from_bytes_in":
            key in packed => secret_key_from_bytes_in(space, key.as_bytes()),
        "circl::shared_curve_to_bytes": curve in shared => shared_curve_to_bytes(curve),
        "circl::shared_curve_from_bytes":
            curve in raw => shared_curve_from_bytes(set, curve.as_bytes()),
    }
}
