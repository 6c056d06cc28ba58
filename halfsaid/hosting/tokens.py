"""The secrets that let people in: invitations, and the tokens of guests and shared screens.

Only their digests (hashes) are stored.
"""

import hashlib
import hmac
import secrets
from collections.abc import Iterable

_SECRET_BYTES = 18


def new_secret() -> str:
    return secrets.token_urlsafe(_SECRET_BYTES)


def digest_of(secret: str) -> str:
    """A secret is too long to guess, so it needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def is_among(secret: str, digests: Iterable[str]) -> bool:
    given = digest_of(secret)
    # Unlike `any`, `sum` does not stop early, so the time taken says nothing of which matched.
    return sum(hmac.compare_digest(given, digest) for digest in digests) > 0
