"""The JSON records that the command line reads and writes."""

import codecs
from typing import Annotated, Any

import msgspec
from django.utils import translation

from exercises.definition import Definition
from exercises.errors import ExerciseError
from exercises.expressions.formula import suggestion
from exercises.expressions.values import as_json
from exercises.folders import find
from exercises.generator import Draw, draw
from exercises.parts import Part
from exercises.pins import as_pins
from exercises.sheet import Sheet
from grading.checking import Report, check
from grading.marking import mark
from grading.messages import remark
from tirage.languages import LANGUAGES

Record = dict[str, Any]


class _Line(msgspec.Struct):
    """Other keys, such as a student's name, are allowed and ignored."""

    exercise: str
    seed: Annotated[int, msgspec.Meta(ge=0)]
    answers: dict[str, str | int | float | list[str] | None]
    set: dict[str, Any] | None = None
    language: str | None = None


def draw_record(definition: Definition, drawn: Draw) -> Record:
    parts = definition.graph.parts
    return {
        "exercise": definition.name,
        "seed": drawn.seed,
        "given": as_json(drawn.given),
        "answers": as_json(drawn.answers),
        "precision": {name: _precision(part) for name, part in parts.items() if part.is_numeric},
        "kinds": {name: part.kind for name, part in parts.items()},
        "options": {name: part.options for name, part in parts.items() if part.options},
    }


def _precision(part: Part) -> Record:
    return {"significant": part.significant} if part.significant else {"decimals": part.decimals or 0}


def mark_record(text: bytes) -> Record:
    try:
        line = msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8), type=_Line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ExerciseError(str(error)) from None
    definition, language = find(line.exercise), line.language or "en"
    graph = definition.graph
    if language not in dict(LANGUAGES):
        raise ExerciseError(f"the language is one of {', '.join(dict(LANGUAGES))}, not “{language}”")
    for name in line.answers.keys() - graph.parts.keys():
        raise ExerciseError(f"{definition.name} has no part “{name}”{suggestion(name, graph.parts)}")

    drawn = draw(graph, line.seed, as_pins(line.set or {}))
    texts = {name: _text(answer) for name, answer in line.answers.items()}
    marks = mark(graph, drawn.given, drawn.answers, texts, language)
    sheet = Sheet(definition, drawn.given, language)
    parts = {}
    with translation.override(language):
        for name, marked in marks.parts.items():
            named = marked.mistake and sheet.plain(f"mistake {marked.mistake}")
            parts[name] = {
                "verdict": marked.verdict,
                "read_as": as_json(marked.read_as),
                "mistake": marked.mistake,
                "message": named or remark(graph.parts[name], marked, language),
            }
    return {"score": marks.score, "parts": parts}


def _text(answer: str | float | list[str] | None) -> str:
    return ",".join(answer) if isinstance(answer, list) else "" if answer is None else str(answer)


def check_record(name: str, count: int) -> Record:
    try:
        report = check(find(name), count)
    except ExerciseError as error:
        report = Report(faults=[str(error)])
    commonest = {part: answers.most_common(1)[0] for part, answers in report.answers.items()}
    return {
        "exercise": name,
        "sound": not report.faults,
        "faults": report.faults,
        "draws": report.draws,
        "rejected": report.share_rejected,
        "rejections": dict(report.rejections.most_common(5)),
        "commonest": {
            part: {"answer": text, "share": n / report.draws} for part, (text, n) in commonest.items()
        },
        "pairs_alike": report.pairs_alike,
    }
