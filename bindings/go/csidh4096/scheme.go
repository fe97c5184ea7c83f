// Package csidh4096 is an example: it makes csidh-4096 one of hpqc's schemes for non-interactive key
// exchange, which Katzenpost's Sphinx and hpqc's mkem can use. To use it, copy it into your module.
package csidh4096

import (
	"crypto/rand"
	"errors"
	"io"

	"csidh"

	"github.com/katzenpost/hpqc/nike"
)

// A private key is a seed. It keeps giving the same key, because its key space is named.
const (
	set           = "csidh-4096"
	keySpace      = "balanced-224"
	publicKeySize = 512
)

// Scheme implements nike.Scheme.
type Scheme struct{}

var _ nike.Scheme = Scheme{}

// Name returns "CSIDH4096".
func (Scheme) Name() string { return "CSIDH4096" }

// PublicKeySize returns the length of a public key, which is also that of a shared secret.
func (Scheme) PublicKeySize() int { return publicKeySize }

// PrivateKeySize returns the length of a seed.
func (Scheme) PrivateKeySize() int { return csidh.SeedSize }

// GeneratePrivateKey reads a seed, and panics if rng fails. This costs no group action.
func (Scheme) GeneratePrivateKey(rng io.Reader) nike.PrivateKey { return must(readSeed(rng)) }

// GenerateKeyPair generates keys with the system's generator.
func (s Scheme) GenerateKeyPair() (nike.PublicKey, nike.PrivateKey, error) {
	return s.GenerateKeyPairFromEntropy(rand.Reader)
}

// GenerateKeyPairFromEntropy reads a seed, and computes its public key.
func (Scheme) GenerateKeyPairFromEntropy(rng io.Reader) (nike.PublicKey, nike.PrivateKey, error) {
	private, err := readSeed(rng)
	if err != nil {
		return nil, nil, err
	}
	return private.Public(), private, nil
}

// DerivePublicKey computes a public key. This costs one group action.
func (Scheme) DerivePublicKey(private nike.PrivateKey) nike.PublicKey { return private.Public() }

// DeriveSecret returns the shared curve, not hashed, because Sphinx goes on to blind it.
func (Scheme) DeriveSecret(private nike.PrivateKey, peer nike.PublicKey) []byte {
	shared := *peer.(*PublicKey)
	defer shared.Reset()
	err := shared.Blind(private)
	if errors.Is(err, csidh.ErrBaseCurve) {
		return secretAfterCancellation(private.(*PrivateKey), peer.(*PublicKey))
	}
	return must(&shared, err).Bytes()
}

// secretAfterCancellation answers a peer that has sent the twist of our own key, which would give a
// curve that everyone knows. The interface has no error for that, and a panic would let any sender
// stop a node. DiffieHellman then gives a secret that only our key yields.
func secretAfterCancellation(private *PrivateKey, peer *PublicKey) []byte {
	secret := private.secretKey()
	defer secret.Wipe()
	rejected := must(secret.DiffieHellman(&peer.key))
	defer rejected.Wipe()
	return rejected.DeriveKey("hpqc CSIDH4096 cancelled", publicKeySize)
}

// Blind returns a blinded copy of a key. It panics if the factor cancels that key.
func (Scheme) Blind(key nike.PublicKey, factor nike.PrivateKey) nike.PublicKey {
	blinded := *key.(*PublicKey)
	return must(&blinded, blinded.Blind(factor))
}

// NewEmptyPublicKey returns a key for FromBytes to fill.
func (Scheme) NewEmptyPublicKey() nike.PublicKey { return new(PublicKey) }

// NewEmptyPrivateKey returns a key for FromBytes to fill.
func (Scheme) NewEmptyPrivateKey() nike.PrivateKey { return new(PrivateKey) }

// UnmarshalBinaryPublicKey validates a public key.
func (s Scheme) UnmarshalBinaryPublicKey(data []byte) (nike.PublicKey, error) {
	return fill(s.NewEmptyPublicKey(), data)
}

// UnmarshalBinaryPrivateKey reads a seed.
func (s Scheme) UnmarshalBinaryPrivateKey(data []byte) (nike.PrivateKey, error) {
	return fill(s.NewEmptyPrivateKey(), data)
}

func fill[K nike.Key](key K, data []byte) (none K, err error) {
	if err = key.FromBytes(data); err != nil {
		return none, err
	}
	return key, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
