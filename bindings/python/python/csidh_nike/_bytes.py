"""The bytes that callers pass in."""

from hashlib import sha256

BytesLike = bytes | bytearray | memoryview


def as_bytes(data: BytesLike) -> bytes:
    """Unlike `bytes(data)`, this refuses a number, which would become that many zeros."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def file_bytes(text: str | BytesLike) -> bytes:
    """The bytes of a key file. A `UnicodeEncodeError` would carry the whole secret."""
    return text.encode(errors="replace") if isinstance(text, str) else as_bytes(text)


def hash_of_secret(secret: bytes) -> int:
    """A value for `__hash__`. Python's own hash of the bytes is not meant to hide them."""
    return hash(sha256(b"csidh-nike python hash\0" + secret).digest())
