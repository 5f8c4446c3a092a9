"""The commands that need no database: list, draw, mark and check."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

as_json_option = click.option("--json", "as_json", is_flag=True, help="Write one JSON object a line.")


@contextmanager
def plain_errors() -> Iterator[None]:
    from exercises.errors import ExerciseError

    try:
        yield
    except ExerciseError as error:
        raise click.ClickException(str(error)) from None


def write_line(record: Any) -> None:
    click.echo(json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace"))


@click.command("list")
@as_json_option
@click.option("--markdown", is_flag=True, help="Write the catalogue page of the docs.")
def list_exercises(as_json: bool, markdown: bool) -> None:
    """List the built-in exercises."""
    from exercises.folders import built_in_names, find

    if markdown:
        from tirage.cli.catalogue import catalogue

        click.echo(catalogue())
        return
    for name in built_in_names():
        with plain_errors():
            definition = find(name)
        title = definition.words_for("en").title
        if as_json:
            record = {"exercise": definition.name, "title": title, "topic": definition.topic}
            write_line(record | {"languages": list(definition.words)})
        else:
            click.echo(f"{definition.name:<26}{definition.topic:<22}{title}")


@click.command("draw")
@click.argument("exercise")
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True, help="The first seed.")
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many seeds, in turn.")
@click.option("--set", "pins", multiple=True, metavar="NAME=JSON", help="Pin a drawn value.")
@as_json_option
def draw_exercise(exercise: str, seed: int, count: int, pins: tuple[str, ...], as_json: bool) -> None:
    """Draw numbers for EXERCISE, a built-in name or a folder, and give the answers."""
    from exercises.folders import find
    from exercises.generator import draw
    from exercises.pins import read_pins
    from tirage.cli.records import draw_record

    with plain_errors():
        definition, pinned = find(exercise), read_pins(pins)
        for each in range(seed, seed + count):
            drawn = draw(definition.graph, each, pinned)
            record = draw_record(definition, drawn)
            if as_json:
                write_line(record)
                continue
            click.echo(f"{definition.name}, seed {each}\n  Given")
            for name, value in record["given"].items():
                click.echo(f"    {name} = {json.dumps(value, ensure_ascii=False)}")
            click.echo("  Answers")
            for name, part in definition.graph.parts.items():
                click.echo(f"    {name} = {part.as_typed(drawn.answers[name], 'en')}")


@click.command("mark")
@as_json_option
def mark_answers(as_json: bool) -> None:
    """Mark answers, read as one JSON object a line from standard input.

    \b
    {"exercise": "ci-mean-t", "seed": 1, "language": "fr", "answers": {"mean": "171,2"}}

    A faulty line gets an error in its place; the others are still marked, and the exit status is 1.
    """
    from exercises.errors import ExerciseError
    from tirage.cli.records import mark_record
    from tirage.languages import set_up_translation

    set_up_translation()
    failed = False
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if not line.strip():
            continue
        try:
            record = mark_record(line)
        except ExerciseError as error:
            failed = True
            click.echo(f"Error: line {number}: {error}", err=True)
            record = {"error": f"line {number}: {error}"}
        if as_json:
            write_line(record)
        elif "score" in record:
            click.echo(f"Line {number}: {record['score']:.0%}")
            for name, part in record["parts"].items():
                click.echo(f"  {name:<20}{part['verdict']:<16}{part['message']}".rstrip())
    sys.exit(int(failed))


@click.command("check")
@click.argument("exercises", nargs=-1)
@click.option("--count", type=click.IntRange(min=1), default=200, show_default=True, help="Draws of each.")
@as_json_option
def check_exercises(exercises: tuple[str, ...], count: int, as_json: bool) -> None:
    """Prove EXERCISES sound over many draws; by default, all the built-in ones."""
    from exercises.folders import built_in_names
    from tirage.cli.records import check_record
    from tirage.languages import set_up_translation

    set_up_translation()
    failed = False
    for name in exercises or built_in_names():
        record = check_record(name, count)
        failed |= not record["sound"]
        if as_json:
            write_line(record)
            continue
        outcome = "sound" if record["sound"] else "NOT SOUND"
        click.echo(f"{name}: {outcome}; {record['draws']} draws kept, {record['rejected']:.0%} rejected")
        for reason, times in record["rejections"].items():
            click.echo(f"  rejected {times} times: {reason}")
        for part, commonest in record["commonest"].items():
            click.echo(f"  commonest {part}: {commonest['answer']} ({commonest['share']:.1%})")
        for fault in record["faults"]:
            click.echo(f"  FAULT {fault}")
    sys.exit(int(failed))


@click.command("functions")
def list_functions() -> None:
    """List the functions that an exercise may call."""
    from exercises.expressions.reference import function_groups

    for group, entries in function_groups().items():
        click.echo(group)
        for entry in entries:
            click.echo(f"  {entry.call}\n      {entry.summary}")


COMMANDS = [list_exercises, draw_exercise, mark_answers, check_exercises, list_functions]
