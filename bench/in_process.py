"""Runs one of ``scenarios/`` inside a Django shell."""

import importlib

from django.conf import settings


def measure(name):
    settings.ALLOWED_HOSTS.append("testserver")  # The scenarios use Django's own client.
    return importlib.import_module(f"bench.scenarios.{name}").measure()
