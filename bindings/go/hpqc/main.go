// This program uses Katzenpost's hpqc as a mix node does, and prints every result.
//
// `.ci/run hpqc` builds it on highctidh and on libcsidh. Each build makes a key, reads
// the other's public key, and must compute the same secrets and blinded keys.
//
//	hpqc public NAME        prints the public key of the stream NAME
//	hpqc exchange NAME KEY  prints the shared secret and the results of blinding
package main

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"os"

	// Only one size is linked, because highctidh's samplers clash where there are several.
	"github.com/katzenpost/hpqc/nike/ctidh/ctidh1024"
)

func stream(seed []byte) io.Reader {
	shake := sha3.NewSHAKE256()
	shake.Write(seed)
	return shake
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	scheme := ctidh1024.Scheme()
	secret := scheme.GeneratePrivateKey(stream([]byte(os.Args[2])))
	if os.Args[1] == "public" {
		fmt.Printf("%x\n", secret.Public().Bytes())
		return
	}

	peer := check(scheme.UnmarshalBinaryPublicKey(check(hex.DecodeString(os.Args[3]))))
	shared := scheme.DeriveSecret(secret, peer)
	fmt.Printf("shared %x\n", shared)

	// Both parties draw one factor from the shared secret. The next hop's secret is the same
	// whether the factor is applied to the peer's key or to the shared curve.
	factor := scheme.GeneratePrivateKey(stream(shared))
	fmt.Printf("factor %x\n", factor.Bytes())
	fmt.Printf("blinded peer %x\n", scheme.DeriveSecret(secret, scheme.Blind(peer, factor)))
	fmt.Printf("blinded curve %x\n", scheme.Blind(check(scheme.UnmarshalBinaryPublicKey(shared)), factor).Bytes())
}
