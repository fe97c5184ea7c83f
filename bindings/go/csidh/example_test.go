package csidh_test

import (
	"bytes"
	"fmt"
	"log"

	"csidh"
)

func check[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func Example() {
	alice := check(csidh.GenerateSecretKey(csidh.Hybrid, "csidh-4096"))
	bob := check(csidh.GenerateSecretKey(csidh.Hybrid, "csidh-4096"))
	defer alice.Wipe()
	defer bob.Wipe()

	sent := bob.PublicKey().Bytes()
	received := check(csidh.NewPublicKey(csidh.Hybrid, "csidh-4096", sent))

	ours := check(alice.DiffieHellman(received)).DeriveKey("example.org chat v1", 32)
	theirs := check(bob.DiffieHellman(alice.PublicKey())).DeriveKey("example.org chat v1", 32)
	fmt.Println(len(sent), bytes.Equal(ours, theirs))
	// Output: 544 true
}
