"""The origin of an address, read so strictly that no HTTP client or browser can read it otherwise."""

import re

_ORIGIN = re.compile(
    r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(?:[/?][!-~]*)?", re.IGNORECASE | re.ASCII
)
_DEFAULT_PORTS = {"http": "80", "https": "443"}
_LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}


def origin_of(address: str) -> str | None:
    """None unless it is a plain HTTPS address, or an HTTP one on this machine."""
    if not (found := _ORIGIN.fullmatch(address)):
        return None
    scheme, host, port = found[1].lower(), found[2].lower(), found[3]
    if scheme == "http" and host not in _LOOPBACK:
        return None
    return f"{scheme}://{host}" if port in (None, _DEFAULT_PORTS[scheme]) else f"{scheme}://{host}:{port}"
