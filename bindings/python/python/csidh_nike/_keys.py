"""What plain and hybrid keys have in common."""

from __future__ import annotations

from collections.abc import Callable
from hmac import compare_digest
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from . import _native
from ._bytes import BytesLike, as_bytes, file_bytes
from ._error import Error, raising
from ._shared import SharedSecret

if TYPE_CHECKING:
    from typing_extensions import Self

Reduced = tuple[Callable[..., object], tuple[object, ...]]

BASE_CURVE_CODE = 7


def class_name(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__name__}"


class BasePublicKey:
    """The methods of plain and hybrid public keys."""

    __slots__ = ("_key",)
    _HYBRID: ClassVar[bool]
    _key: _native.Public

    def __init__(self) -> None:
        raise TypeError("read a public key with from_bytes or from_pem")

    @classmethod
    def _wrap(cls, native: _native.Public) -> Self:
        key = object.__new__(cls)
        key._key = native
        return key

    @classmethod
    def from_bytes(cls, params: str, data: BytesLike) -> Self:
        """Reads and validates a key of the set `params`, or raises `Error` with the reason."""
        with raising(Error):
            return cls._wrap(_native.Public.from_bytes(cls._HYBRID, params, as_bytes(data)))

    @classmethod
    def from_pem(cls, text: str | BytesLike) -> Self:
        """Reads and validates a public key file, or raises `Error` with the reason."""
        with raising(Error):
            return cls._wrap(_native.Public.from_pem(cls._HYBRID, file_bytes(text)))

    def to_bytes(self) -> bytes:
        """Returns the encoding that `from_bytes` reads. It does not name the set."""
        return self._key.to_bytes()

    def to_pem(self) -> str:
        """Returns the key's file, which names the set and has a checksum."""
        return self._key.to_pem()

    def fingerprint(self) -> bytes:
        """Returns a 16-byte hash of the set and the key, for people to compare."""
        return self._key.fingerprint()

    @property
    def params(self) -> str:
        """The name of the key's parameter set."""
        return self._key.params()

    def __bytes__(self) -> bytes:
        return self.to_bytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BasePublicKey):
            return NotImplemented
        return (self.params, bytes(self)) == (other.params, bytes(other))

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce__(self) -> Reduced:
        return self.from_bytes, (self.params, bytes(self))

    def __repr__(self) -> str:
        return f"<{class_name(self)} of {self.params}, fingerprint {self.fingerprint().hex()}>"


Public = TypeVar("Public", bound=BasePublicKey)


class BaseSecretKey(Generic[Public]):
    """The methods of plain and hybrid secret keys."""

    __slots__ = ("_key",)
    _PUBLIC: ClassVar[type[Public]]
    _key: _native.Secret

    def __init__(self) -> None:
        raise TypeError("make a secret key with generate, from_seed, from_pem or from_bytes")

    @classmethod
    def _wrap(cls, native: _native.Secret) -> Self:
        key = object.__new__(cls)
        key._key = native
        return key

    @classmethod
    def generate(cls, params: str, key_space: str | None = None) -> Self:
        """Generates a key of the set `params` from the system's generator.

        Without `key_space` it takes the set's default. This costs one group action.
        """
        with raising(Error):
            return cls._wrap(_native.Secret.generate(cls._PUBLIC._HYBRID, params, key_space))

    @classmethod
    def from_seed(cls, params: str, key_space: str, seed: BytesLike) -> Self:
        """Returns the key of 32 secret random bytes, which is the same in every release.

        The key space must be named, because a set's default may change.
        """
        hybrid = cls._PUBLIC._HYBRID
        with raising(Error):
            return cls._wrap(_native.Secret.from_seed(hybrid, params, key_space, as_bytes(seed)))

    @classmethod
    def from_pem(cls, text: str | BytesLike) -> Self:
        """Reads a secret key file, or raises `Error` with the reason. This costs no action."""
        with raising(Error):
            return cls._wrap(_native.Secret.from_pem(cls._PUBLIC._HYBRID, file_bytes(text)))

    @classmethod
    def from_bytes(cls, data: BytesLike) -> Self:
        """Reads what `to_bytes` returns, with all the checks of a key file."""
        with raising(Error):
            return cls._wrap(_native.Secret.from_bytes(cls._PUBLIC._HYBRID, as_bytes(data)))

    def to_pem(self) -> str:
        """Returns the key's file, which is not encrypted."""
        return self._key.to_pem()

    def to_bytes(self) -> bytes:
        """Returns the contents of the key's file without the PEM text around them."""
        return self._key.to_bytes()

    @property
    def params(self) -> str:
        """The name of the key's parameter set."""
        return self._key.params()

    @property
    def key_space(self) -> str:
        """The name of the key's key space."""
        return self._key.key_space()

    def public_key(self) -> Public:
        """Returns the public key. For a key that was read, the first call costs a validation."""
        return self._PUBLIC._wrap(self._key.public_key())

    def exchange(self, peer: Public) -> SharedSecret:
        """Computes the secret that this key shares with the owner of `peer`, in one group action.

        It raises `Error` for a peer of another set or family, and for one that was chosen to cancel
        this key. It cannot tell whose key `peer` is.
        """
        if not isinstance(peer, BasePublicKey):
            raise TypeError(f"expected a PublicKey, found {type(peer).__name__}")
        with raising(Error):
            native = self._key.exchange(peer._key)
        if native is None:
            raise Error("the peer's key makes the shared curve the base curve", BASE_CURVE_CODE)
        shared = object.__new__(SharedSecret)
        shared._shared = native
        return shared

    def diffie_hellman(self, peer: Public) -> bytes:
        """Returns the 32 bytes of `exchange(peer)`."""
        return bytes(self.exchange(peer))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BaseSecretKey):
            return NotImplemented
        return compare_digest(self.to_bytes(), other.to_bytes())

    def __hash__(self) -> int:
        return hash(self.public_key())

    def __reduce__(self) -> Reduced:
        return self.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<{class_name(self)} of {self.params} in {self.key_space}>"
