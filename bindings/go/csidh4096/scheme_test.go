package csidh4096

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/katzenpost/hpqc/kem/mkem"
	"github.com/katzenpost/hpqc/nike"
	"github.com/katzenpost/katzenpost/core/sphinx"
	"github.com/katzenpost/katzenpost/core/sphinx/commands"
	"github.com/katzenpost/katzenpost/core/sphinx/geo"
)

var scheme Scheme

func keyPairs(count int) (public []nike.PublicKey, private []nike.PrivateKey) {
	for range count {
		key := scheme.GeneratePrivateKey(rand.Reader)
		public, private = append(public, scheme.DerivePublicKey(key)), append(private, key)
	}
	return public, private
}

func TestSphinxOverFiveHops(t *testing.T) {
	const hops = 5
	geometry := geo.GeometryFromUserForwardPayloadLength(scheme, 200, false, hops)
	format := sphinx.NewNIKESphinx(scheme, geometry)
	public, private := keyPairs(hops)
	var path []*sphinx.PathHop
	for i, key := range public {
		path = append(path, &sphinx.PathHop{ID: [32]byte{byte(i)}, NIKEPublicKey: key})
	}
	path[hops-1].Commands = []commands.RoutingCommand{new(commands.Recipient)}
	sent := make([]byte, geometry.ForwardPayloadLength)
	copy(sent, "through five mixes")

	packet := must(format.NewPacket(rand.Reader, path, sent))
	if _, _, _, err := format.Unwrap(private[1], bytes.Clone(packet)); err == nil {
		t.Error("the second hop opened the first layer")
	}
	for i, key := range private {
		payload, _, _, err := format.Unwrap(key, packet)
		if err != nil || bytes.Equal(payload, sent) != (i == hops-1) {
			t.Fatalf("hop %d: %v", i, err)
		}
	}
}

func TestMKEM(t *testing.T) {
	kem, sent := mkem.NewScheme(scheme), []byte("to two replicas")
	public, private := keyPairs(3)
	_, ciphertext := kem.Encapsulate(public[:2], sent)
	for i, key := range private {
		received, err := kem.Decapsulate(key, ciphertext)
		if isRecipient := i < 2; (err == nil) != isRecipient || bytes.Equal(received, sent) != isRecipient {
			t.Errorf("key %d: %v", i, err)
		}
	}
}

func TestKeysAreStoredAndNotPrinted(t *testing.T) {
	type pair struct {
		Public  *PublicKey
		Private *PrivateKey
	}
	public, private := keyPairs(1)
	var loaded pair
	stored := must(json.Marshal(pair{public[0].(*PublicKey), private[0].(*PrivateKey)}))
	if err := json.Unmarshal(stored, &loaded); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(loaded.Public.Bytes(), public[0].Bytes()) || !bytes.Equal(loaded.Private.Bytes(), private[0].Bytes()) {
		t.Error("a key changed")
	}
	if strings.Contains(fmt.Sprint(*loaded.Private), fmt.Sprint(private[0].Bytes())) {
		t.Error("fmt prints the seed")
	}
	if loaded.Private.Reset(); loaded.Public.Blind(loaded.Private) == nil {
		t.Error("an empty key acts")
	}
	if _, err := scheme.UnmarshalBinaryPublicKey(make([]byte, publicKeySize)); err == nil {
		t.Error("the base curve is a public key")
	}
}

// twist negates a curve's coefficient modulo p. For csidh-4096, p + 1 is 2^1728 times the odd primes
// up to 1699, without the three below.
func twist(curve []byte) []byte {
	p := new(big.Int).Lsh(big.NewInt(1), 1728)
	for n := int64(3); n <= 1699; n++ {
		if big.NewInt(n).ProbablyPrime(0) && !slices.Contains([]int64{347, 1693, 1697}, n) {
			p.Mul(p, big.NewInt(n))
		}
	}
	p.Sub(p, big.NewInt(1))
	slices.Reverse(curve)
	p.Sub(p, new(big.Int).SetBytes(curve)).FillBytes(curve)
	slices.Reverse(curve)
	return curve
}

func TestAPeerThatCancelsOurKeyGetsNoKnownSecret(t *testing.T) {
	public, private := keyPairs(2)
	var secrets [2][]byte
	for i := range secrets {
		secrets[i] = scheme.DeriveSecret(private[i], must(scheme.UnmarshalBinaryPublicKey(twist(public[i].Bytes()))))
	}
	if len(secrets[0]) != publicKeySize || bytes.Equal(secrets[0], secrets[1]) {
		t.Error("every cancelled key gives the same secret")
	}
}
