package csidh4096

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"

	"csidh"

	"github.com/katzenpost/hpqc/nike"
)

// PrivateKey is a secret key or a blinding factor. The zero value is empty, and no action takes it.
type PrivateKey struct {
	// The seed is behind a function, so that package fmt cannot print it.
	seed func() []byte
}

func readSeed(rng io.Reader) (*PrivateKey, error) {
	seed := make([]byte, csidh.SeedSize)
	defer clear(seed)
	if _, err := io.ReadFull(rng, seed); err != nil {
		return nil, err
	}
	return fill(new(PrivateKey), seed)
}

func (k *PrivateKey) secretKey() *csidh.SecretKey {
	seed := k.Bytes()
	defer clear(seed)
	return must(csidh.NewSecretKeyFromSeed(csidh.Plain, set, keySpace, seed))
}

// Public computes the public key. This costs one group action.
func (k *PrivateKey) Public() nike.PublicKey {
	secret := k.secretKey()
	defer secret.Wipe()
	return &PublicKey{*secret.PublicKey()}
}

// Bytes returns a copy of the seed, or nil if the key is empty.
func (k *PrivateKey) Bytes() []byte {
	if k.seed == nil {
		return nil
	}
	return bytes.Clone(k.seed())
}

// FromBytes copies a seed. After an error, the key is unchanged.
func (k *PrivateKey) FromBytes(data []byte) error {
	if len(data) != csidh.SeedSize {
		return fmt.Errorf("a private key has %d bytes, and this has %d", csidh.SeedSize, len(data))
	}
	k.Reset()
	seed := bytes.Clone(data)
	k.seed = func() []byte { return seed }
	return nil
}

// Reset wipes the seed.
func (k *PrivateKey) Reset() {
	if k.seed != nil {
		clear(k.seed())
	}
	k.seed = nil
}

// PublicKey is a validated public key, or a shared curve. The zero value is empty.
type PublicKey struct {
	key csidh.PublicKey
}

// Blind acts on the key with a private key. After an error, the key is unchanged.
func (k *PublicKey) Blind(factor nike.PrivateKey) error {
	seed := factor.Bytes()
	defer clear(seed)
	// A blinding key takes the same steps as the secret key of its seed.
	steps, err := csidh.NewBlindingKeyFromSeed(set, keySpace, seed)
	if err != nil {
		return err
	}
	defer steps.Wipe()
	return k.take(k.key.Blind(steps))
}

// FromBytes validates and loads a curve. After an error, the key is unchanged.
func (k *PublicKey) FromBytes(data []byte) error {
	return k.take(csidh.NewPublicKey(csidh.Plain, set, data))
}

// take moves a curve into this key, and leaves no copy of it, since it may be a secret.
func (k *PublicKey) take(curve *csidh.PublicKey, err error) error {
	if err == nil {
		k.key, *curve = *curve, csidh.PublicKey{}
	}
	return err
}

// Bytes returns the curve's encoding. It panics if the key is empty.
func (k *PublicKey) Bytes() []byte { return k.key.Bytes() }

// Reset wipes the curve.
func (k *PublicKey) Reset() { k.key = csidh.PublicKey{} }

// As in hpqc's own schemes, the binary form of a key is its bytes, and its text is their base64.

func (k *PrivateKey) MarshalBinary() ([]byte, error)    { return k.Bytes(), nil }
func (k *PrivateKey) UnmarshalBinary(data []byte) error { return k.FromBytes(data) }
func (k *PrivateKey) MarshalText() ([]byte, error)      { return toText(k), nil }
func (k *PrivateKey) UnmarshalText(text []byte) error   { return fromText(k, text) }

func (k *PublicKey) MarshalBinary() ([]byte, error)    { return k.Bytes(), nil }
func (k *PublicKey) UnmarshalBinary(data []byte) error { return k.FromBytes(data) }
func (k *PublicKey) MarshalText() ([]byte, error)      { return toText(k), nil }
func (k *PublicKey) UnmarshalText(text []byte) error   { return fromText(k, text) }

func toText(key nike.Key) []byte {
	data := key.Bytes()
	defer clear(data)
	return base64.StdEncoding.AppendEncode(nil, data)
}

func fromText(key nike.Key, text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	defer clear(data)
	if err != nil {
		return err
	}
	return key.FromBytes(data)
}
