"""Finding the line that one of the engine's messages is about, so that the editor can go there."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from exercises.files import MATHEMATICS

MAX_MESSAGE = 600

_SEED = re.compile(r"seed (\d+): ")
_FILE = re.compile(r"(exercise\.toml|[a-z]{2}\.md)(?:, line (\d+))?[:,] ")
_QUOTED = re.compile(r"“([^“”]+)”")
_READER_LINE = re.compile(r" \(at line (\d+), column \d+\)")
_READER_FIELD = re.compile(r"unknown field `([^`]+)`|at `\$\.(\w+)")

# The words before a quoted name that say which section of the mathematics it is in.
_SECTIONS = {"mistake ": "mistakes", "mistakes ": "mistakes", "condition ": "conditions"}


@dataclass(frozen=True)
class Fault:
    message: str
    file: str = ""
    line: int | None = None
    seed: int | None = None


def locate(message: str, files: Mapping[str, str]) -> Fault:
    seed, file, line = None, MATHEMATICS, None
    if found := _SEED.match(message):
        seed, message = int(found[1]), message[found.end() :]
    if named := _FILE.match(message):
        file, line, message = named[1], int(named[2]) if named[2] else None, message[named.end() :]
    if found := _READER_LINE.search(message):
        line, message = int(found[1]), message.replace(found[0], "")
    elif message.endswith("(at end of document)"):
        line = files.get(file, "").rstrip().count("\n") + 1
    # A step that has no value may first be needed while the words are filled in.
    for name in [] if line else [file, MATHEMATICS]:
        search = _in_mathematics if name == MATHEMATICS else _in_words
        if (position := search(message[:MAX_MESSAGE], files.get(name, ""))) is not None:
            file, line = name, files[name].count("\n", 0, position) + 1
            break
    if len(message) > MAX_MESSAGE:
        message = f"{message[: MAX_MESSAGE // 2]} … {message[-MAX_MESSAGE // 2 :]}"
    return Fault(message, file if line or named else "", line, seed)


def _first(source: str, *patterns: str, start: int = 0) -> int | None:
    found = (re.compile(pattern, re.MULTILINE).search(source, start) for pattern in patterns)
    return next((match.start() for match in found if match), None)


def _in_mathematics(message: str, source: str) -> int | None:
    if field := _READER_FIELD.search(message):
        name = re.escape(field[1] or field[2])
        return _first(source, rf"^\[{name}\b", rf"^{name} *=", rf"\b{name} *=")
    for quoted in _QUOTED.finditer(message):
        name, before = re.escape(quoted[1]), message[: quoted.start()]
        section = next((section for word, section in _SECTIONS.items() if before.endswith(word)), None)
        start = _first(source, rf"^\[{section}\b") or 0
        patterns = rf"^[ \t]*{name}[ \t]*=", rf"^\[\w+\.{name}\]", rf'"{name}"'
        if (position := _first(source, *patterns, start=start)) is not None:
            return position
    return None


def _in_words(message: str, source: str) -> int | None:
    quoted = _QUOTED.findall(message)
    if "must begin with" in message:
        return 0
    if not quoted or message.startswith("the step "):
        return None
    key = r" +".join(map(re.escape, quoted[0].split()))
    if headings := [found.start() for found in re.finditer(rf"^## +{key} *$", source, re.MULTILINE)]:
        start = headings[-1]
        named = [rf"\{{\{{ *(\w+ +)?{re.escape(name)}(?![\w-])" for name in quoted[1:2]]
        return _first(source, *named, start=start) or start
    if message.endswith("is missing"):
        return len(source.rstrip())  # It can be added at the end.
    if re.fullmatch(r"[\w-]+", quoted[0]):
        return _first(source, rf"\{{\{{ *(\w+ +)?{key}(?![\w-])")
    if quoted[0].startswith(("label ", "option ")):
        return _first(source, rf"^- +{re.escape(quoted[0].split()[-1])} ?:")
    if "cannot be typeset" in message:
        return _in_formula(quoted[0], message.partition("cannot be typeset")[2], source)
    return _first(source, *(re.escape(text) for text in reversed(quoted)))


def _in_formula(tex: str, cause: str, source: str) -> int | None:
    """Placeholders were filled in before typesetting, so only pieces of the formula are in the source."""
    commands = [re.escape(command) + "(?![A-Za-z])" for command in re.findall(r"\\[A-Za-z]+", cause)]
    pieces = sorted(filter(str.strip, re.split(r"\{-?[\d.,\\ ]+\}", tex)), key=len, reverse=True)
    return _first(source, re.escape(tex), *commands, *map(re.escape, pieces[:1]))
