// This program reads a hybrid public key file of csidh-4096. It prints that of a new key, and the
// shared secret.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"csidh"
)

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	peer := check(csidh.ParsePublicKey(check(io.ReadAll(os.Stdin))))
	secret := check(csidh.GenerateSecretKey(csidh.Hybrid, "csidh-4096"))
	fmt.Printf("%s%x\n", secret.PublicKey().PEM(), check(secret.DiffieHellman(peer)).Bytes())
}
