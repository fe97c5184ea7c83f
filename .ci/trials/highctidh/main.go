// This is the smallest program on highctidh's interface that exchanges keys.
package main

import (
	"bytes"

	"codeberg.org/vula/highctidh/src/ctidh512"
)

func main() {
	alice, alicePublic := ctidh512.GenerateKeyPair()
	bob, bobPublic := ctidh512.GenerateKeyPair()
	if !bytes.Equal(alice.DeriveSecret(bobPublic), bob.DeriveSecret(alicePublic)) {
		panic("the secrets differ")
	}
}
