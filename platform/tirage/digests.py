"""Short stand-ins for texts that are too secret, or too long, to be stored as they are."""

import hashlib


def digest(text: str) -> str:
    """Not for passwords. The site's own secrets are long and random, so a slow hash would add nothing."""
    return hashlib.sha256(text.encode()).hexdigest()
