"""Log lines without secrets. Tracebacks are cleaned too, since an error may quote an address."""

import logging
import re

HIDDEN = "[hidden]"

# Each keeps its first group, and hides the rest of the match.
_SECRETS = [
    re.compile(r"((?:/|%2F|%252F)link(?:/|%2F|%252F))[^\s\"]+", re.IGNORECASE),
    re.compile(r"(/lti/enter/)[^\s\"]+"),
    re.compile(r"(://)[^\s/]*:[^\s/]*(?=@)"),
    re.compile(r"(\bBearer )[\w.~+/=-]+"),
    re.compile(r"((?:token|secret|password|[?&]code)=)[^\s&\"']+", re.IGNORECASE),
    re.compile(r"()\beyJ[\w-]+\.[\w-]+\.[\w-]*"),  # A JSON web token.
]


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def without_secrets(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(rf"\1{HIDDEN}", text)
    return text
