"""The ``tirage`` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import atexit
import os

import click

from tirage.cli import backup, exercises, export, roster, site
from tirage.operations.memory import settle_collector


@click.group(
    commands=[each for module in (exercises, export, roster, site, backup) for each in module.COMMANDS]
)
@click.version_option(package_name="tirage")
def main() -> None:
    """Auto-graded statistics exercises in which every student gets their own numbers."""
    # Exercises' matrices are tiny: a pool of threads for them costs memory and start-up time, and gains nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    settle_collector()
    # Otherwise Python would end by looking through every library's objects.
    atexit.register(settle_collector)
