package csidh

// #include <csidh.h>
import "C"

import "bytes"

// PublicKey is a plain or hybrid public key that has been validated.
//
// NewPublicKey, Blind and Bytes take the same time on every valid plain key, so a mix network may pass
// its shared curves through them. Assign PublicKey{} to such a key afterwards.
type PublicKey struct {
	object C.csidh_public_key
}

// NewPublicKey validates the bytes of a public key.
func NewPublicKey(family Family, set string, data []byte) (*PublicKey, error) {
	k := new(PublicKey)
	return result(k, call(func(e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_from_bytes(&k.object, C.uint32_t(family), name(set), pointer(data), length(data), e)
	}))
}

// NewPublicKeyFromHighctidh validates the bytes of a public key of highctidh, and makes the plain key
// that they stand for. size is 511, 512, 1024 or 2048.
func NewPublicKeyFromHighctidh(size int, data []byte) (*PublicKey, error) {
	k := new(PublicKey)
	return result(k, call(func(e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_from_highctidh(&k.object, highctidhSize(size), pointer(data), length(data), e)
	}))
}

// ParsePublicKey reads and validates a public key file of any set and family.
func ParsePublicKey(pem []byte) (*PublicKey, error) {
	k := new(PublicKey)
	return result(k, call(func(e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_from_pem(&k.object, characters(pem), length(pem), e)
	}))
}

// Bytes returns the encoding that NewPublicKey reads.
func (k *PublicKey) Bytes() []byte {
	return output(func(out *C.uint8_t, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_to_bytes(out, capacity, n, &k.object, e)
	})
}

// PEM returns the key's file.
func (k *PublicKey) PEM() []byte {
	return text(func(out *C.char, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_to_pem(out, capacity, n, &k.object, e)
	})
}

// Fingerprint returns a hash of 16 bytes, for people to compare.
func (k *PublicKey) Fingerprint() []byte {
	return output(func(out *C.uint8_t, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_fingerprint(out, capacity, n, &k.object, e)
	})
}

// Params returns the name of the key's parameter set.
func (k *PublicKey) Params() string {
	return string(text(func(out *C.char, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
		return C.csidh_public_key_params(out, capacity, n, &k.object, e)
	}))
}

// Family returns Plain or Hybrid.
func (k *PublicKey) Family() Family {
	var family C.uint32_t
	mustCall(func(e *C.csidh_error) C.int32_t { return C.csidh_public_key_family(&family, &k.object, e) })
	return Family(family)
}

// Equal reports whether two keys are the same. Do not compare keys with ==.
func (k *PublicKey) Equal(other *PublicKey) bool {
	return k.Params() == other.Params() && bytes.Equal(k.Bytes(), other.Bytes())
}

// Blind acts on a plain key, as each hop of a mix network does. This costs one group action.
// Blindings commute with one another.
func (k *PublicKey) Blind(by *BlindingKey) (*PublicKey, error) {
	blinded := new(PublicKey)
	return result(blinded, call(func(e *C.csidh_error) C.int32_t {
		return by.secret.use(func(key *C.csidh_blinding_key) C.int32_t {
			return C.csidh_public_key_blind(&blinded.object, &k.object, key, e)
		})
	}))
}

// BlindingKey is a secret that blinds plain public keys. Making one costs no action.
type BlindingKey struct {
	secret secret[C.csidh_blinding_key]
}

// GenerateBlindingKey generates a blinding key in the set's default key space.
func GenerateBlindingKey(set string) (*BlindingKey, error) {
	k := new(BlindingKey)
	return result(k, k.secret.fill(func(key *C.csidh_blinding_key, e *C.csidh_error) C.int32_t {
		return C.csidh_blinding_key_generate(key, name(set), nil, e)
	}))
}

// NewBlindingKeyFromSeed makes the blinding key of a uniformly random seed.
//
// Never use the seed of a secret key: whoever sees a key that it blinded has the shared curve.
func NewBlindingKeyFromSeed(set, keySpace string, seed []byte) (*BlindingKey, error) {
	k := new(BlindingKey)
	return result(k, k.secret.fill(func(key *C.csidh_blinding_key, e *C.csidh_error) C.int32_t {
		return C.csidh_blinding_key_from_seed(key, name(set), name(keySpace), pointer(seed), length(seed), e)
	}))
}

// Wipe overwrites the key, after any call that is using it has ended.
func (k *BlindingKey) Wipe() {
	k.secret.wipe()
}
