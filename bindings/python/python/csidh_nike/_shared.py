"""The secret that two keys share."""

from hmac import compare_digest

from . import _native
from ._bytes import BytesLike, as_bytes, hash_of_secret


class SharedSecret:
    """The result of `SecretKey.exchange`. `bytes(shared)` gives its 32 bytes.

    It is compared in constant time, and its `repr` shows no secret. Its pickle holds the 32 bytes.
    """

    __module__ = "csidh_nike"
    __slots__ = ("_shared",)
    _shared: _native.Shared

    def __init__(self) -> None:
        raise TypeError("a shared secret comes from SecretKey.exchange")

    def derive_key(self, context: str | BytesLike, length: int = 32) -> bytes:
        """Returns the key for the purpose that `context` names. Text counts as UTF-8.

        Different contexts give independent keys. With the same context, a shorter key is the
        beginning of a longer one.
        """
        if length < 1:
            raise ValueError("a key needs a length of at least one byte")
        context = context.encode() if isinstance(context, str) else as_bytes(context)
        return self._shared.derive_key(context, length)

    def __bytes__(self) -> bytes:
        return self._shared.to_bytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SharedSecret):
            return NotImplemented
        return compare_digest(bytes(self), bytes(other))

    def __hash__(self) -> int:
        return hash_of_secret(bytes(self))

    def __getstate__(self) -> bytes:
        return bytes(self)

    def __setstate__(self, state: bytes) -> None:
        self._shared = _native.Shared(state)

    def __repr__(self) -> str:
        return "<csidh_nike.SharedSecret>"
