"""Reading the single sign-on variables. The settings import this, so it needs nothing of Django."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

PREFIX = "TIRAGE_SSO_"
REQUIRED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
OPTIONAL = ("NAME", "CLAIM", "COLUMN", "SCOPES", "ALWAYS_ASK")
COLUMNS = ("email", "username", "student_id")


@dataclass(frozen=True)
class Configuration:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str = ""
    claim: str = "email"
    column: str = "email"  # The field of a class-list entry that the claim must equal.
    scopes: tuple[str, ...] = ("openid", "profile", "email")
    always_ask: bool = False


def is_private_channel(address: str) -> bool:
    """Whether nobody on the way can read or change what is sent there."""
    parts = urlsplit(address)
    on_this_machine = parts.scheme == "http" and parts.hostname in ("127.0.0.1", "localhost", "::1")
    return on_this_machine or (parts.scheme == "https" and bool(parts.hostname))


def read(environment: Mapping[str, str]) -> Configuration | None:
    """None if single sign-on is off. A ValueError says what is wrong with a partial configuration."""
    given = {
        name.removeprefix(PREFIX): value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    if not given:
        return None
    if unknown := sorted(given.keys() - {*REQUIRED, *OPTIONAL}):
        raise ValueError(f"{PREFIX}{unknown[0]} is not one of its variables.")
    if missing := [PREFIX + name for name in REQUIRED if name not in given]:
        raise ValueError(f"it also needs {' and '.join(missing)}.")
    if not is_private_channel(given["ISSUER"]):
        raise ValueError(f"{PREFIX}ISSUER must be an address that starts with https://.")
    claim = given.get("CLAIM", "email")
    column = given.get("COLUMN", "email" if claim == "email" else "")
    if column not in COLUMNS:
        raise ValueError(f"{PREFIX}COLUMN must say what the claim “{claim}” is: {', '.join(COLUMNS)}.")
    if given.get("ALWAYS_ASK", "0") not in ("0", "1"):
        raise ValueError(f"{PREFIX}ALWAYS_ASK must be 0 or 1.")
    return Configuration(
        issuer=given["ISSUER"].removesuffix("/.well-known/openid-configuration").rstrip("/"),
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        name=given.get("NAME", ""),
        claim=claim,
        column=column,
        scopes=tuple(dict.fromkeys(["openid", *given.get("SCOPES", "profile email").split()])),
        always_ask=given.get("ALWAYS_ASK") == "1",
    )
