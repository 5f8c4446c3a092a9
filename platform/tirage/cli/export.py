"""``tirage export``, which needs no database."""

import shutil
import sys
import tempfile

import click

from tirage.cli.exercises import plain_errors

MAX_COUNT = 10_000


@click.command("export")
@click.argument("exercise")
@click.option("--format", type=click.Choice(["moodle"]), default="moodle", expose_value=False)
@click.option("--count", type=click.IntRange(1, MAX_COUNT), default=20, show_default=True, help="Variants.")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, help="The first seed.")
@click.option("--language", help="One that the exercise is written in; by default English, if it is.")
def export(exercise: str, count: int, seed: int, language: str | None) -> None:
    """Write variants of EXERCISE, a built-in name or a folder, as Moodle XML on standard output."""
    from django.utils import translation

    from exercises.folders import find
    from tirage.handouts.moodle import losses, quiz
    from tirage.languages import set_up_translation

    set_up_translation()
    # Half a file would be worse than none, so nothing is written until every variant is.
    with plain_errors(), tempfile.TemporaryFile() as file:
        definition = find(exercise)
        if language and language not in definition.words:
            known = ", ".join(definition.words)
            raise click.ClickException(f"“{exercise}” is not written in “{language}”, but in {known}")
        language = definition.language_for(language or "en")
        with translation.override(language):
            file.writelines(piece.encode() for piece in quiz(definition, range(seed, seed + count), language))
        file.seek(0)
        shutil.copyfileobj(file, sys.stdout.buffer)
    click.echo("What Moodle cannot carry:", err=True)
    for line in losses(definition):
        click.echo(f"  {line}", err=True)


COMMANDS = [export]
