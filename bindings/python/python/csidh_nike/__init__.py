"""CSIDH, the non-interactive post-quantum key exchange, in constant time.

We advise the keys of `csidh_nike.hybrid`, which add X25519, on the set "csidh-4096":

>>> from csidh_nike.hybrid import PublicKey, SecretKey
>>> alice, bob = SecretKey.generate("csidh-4096"), SecretKey.generate("csidh-4096")
>>> received = PublicKey.from_bytes("csidh-4096", bytes(bob.public_key()))
>>> alice.diffie_hellman(received) == bob.diffie_hellman(alice.public_key())
True

The keys of this module are CSIDH alone, and have the same methods.
`csidh_nike.highctidh` stands in for the package `highctidh`.
"""

from __future__ import annotations

import secrets
from hmac import compare_digest
from typing import SupportsBytes

from . import _native, hybrid
from ._bytes import BytesLike, as_bytes, hash_of_secret
from ._error import Error, raising
from ._keys import BasePublicKey, BaseSecretKey, Reduced
from ._shared import SharedSecret

__all__ = [
    "BlindingKey",
    "Error",
    "PublicKey",
    "SecretKey",
    "SharedSecret",
    "disable_fma",
    "hybrid",
    "key_spaces",
    "parameter_sets",
]
__version__: str = _native.VERSION


def parameter_sets() -> list[str]:
    """Returns the names of the parameter sets in this build, such as "csidh-512"."""
    return _native.parameter_sets()


def key_spaces(params: str) -> list[str]:
    """Returns the names of a set's key spaces, with the default first."""
    with raising(Error):
        return _native.key_spaces(params)


def disable_fma() -> None:
    """Keeps all later calls of this package, on every thread, on integer arithmetic.

    On many x86-64 processors the fastest backend uses the floating-point unit, for which processor
    makers do not promise data-independent timing. The results are the same either way.
    """
    _native.disable_fma()


def _encoding(key: BytesLike | SupportsBytes) -> bytes:
    # On a big-endian machine, the buffer of highctidh's public key is not its encoding.
    return bytes(key) if isinstance(key, SupportsBytes) else as_bytes(key)


class PublicKey(BasePublicKey):
    """A valid public key. It is immutable and hashable, and `bytes(key)` is its encoding."""

    __slots__ = ()
    _HYBRID = False

    @classmethod
    def from_highctidh(cls, size: int, key: BytesLike | SupportsBytes) -> PublicKey:
        """Validates a public key of `ctidh(size)`, or its bytes, and returns it as one of ours."""
        with raising(Error):
            return cls._wrap(_native.Public.from_highctidh(size, _encoding(key)))

    def blind(self, key: BlindingKey) -> PublicKey:
        """Returns this key under a blinding key, as each hop of a mix network computes it.

        This costs one group action. Blindings commute with one another and with secret keys.
        """
        if not isinstance(key, BlindingKey):
            raise TypeError(f"expected a BlindingKey, found {type(key).__name__}")
        with raising(Error):
            return self._wrap(self._key.blind(key._key))


class SecretKey(BaseSecretKey[PublicKey]):
    """A secret key, with its public key. It is immutable, and its `repr` shows no secret."""

    __slots__ = ()
    _PUBLIC = PublicKey

    @classmethod
    def from_highctidh(cls, size: int, key: BytesLike | SupportsBytes) -> SecretKey:
        """Returns a secret key of `ctidh(size)`, or its bytes, as one of ours, for one action.

        `exchange` hashes the shared curve in another way than highctidh's `dh`, so both parties
        must move on together.
        """
        with raising(Error):
            return cls._wrap(_native.Secret.from_highctidh(size, _encoding(key)))


class BlindingKey:
    """A secret for `PublicKey.blind`. Making one costs no group action.

    Two are equal if they have the same set, key space and seed.
    """

    __slots__ = ("_key", "_origin")
    _key: _native.Blinding
    _origin: tuple[str, str, bytes]

    def __init__(self) -> None:
        raise TypeError("make a blinding key with generate or from_seed")

    @classmethod
    def generate(cls, params: str, key_space: str | None = None) -> BlindingKey:
        """Generates a key from the system's generator, by default in the default key space."""
        key_space = key_spaces(params)[0] if key_space is None else key_space
        return cls.from_seed(params, key_space, secrets.token_bytes(32))

    @classmethod
    def from_seed(cls, params: str, key_space: str, seed: BytesLike) -> BlindingKey:
        """Returns the key of 32 secret random bytes, which is the same in every release.

        Never use a secret key's seed: blinding would then publish that key's shared curves.
        """
        key = object.__new__(cls)
        key._origin = (params, key_space, as_bytes(seed))
        with raising(Error):
            key._key = _native.Blinding(*key._origin)
        return key

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BlindingKey):
            return NotImplemented
        ours, theirs = self._origin, other._origin
        return ours[:2] == theirs[:2] and compare_digest(ours[2], theirs[2])

    def __hash__(self) -> int:
        return hash_of_secret(self._origin[2])

    def __reduce__(self) -> Reduced:
        return self.from_seed, self._origin

    def __repr__(self) -> str:
        return f"<csidh_nike.BlindingKey of {self._origin[0]} in {self._origin[1]}>"
