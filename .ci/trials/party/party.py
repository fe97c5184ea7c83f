"""Reads a hybrid public key file of csidh-4096. Prints that of a new key, and the shared secret."""

import sys

from csidh_nike.hybrid import PublicKey, SecretKey

peer = PublicKey.from_pem(sys.stdin.read())
secret = SecretKey.generate("csidh-4096")
print(secret.public_key().to_pem() + secret.diffie_hellman(peer).hex())
