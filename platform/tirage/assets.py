"""Addresses of styles and scripts that change with their content, so that browsers may keep them."""

import zlib
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


@cache
def _address(name: str) -> str:
    path = finders.find(name)
    return f"{settings.STATIC_URL}{name}?v={zlib.crc32(Path(path).read_bytes()) if path else 0:x}"


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return _address(name)
