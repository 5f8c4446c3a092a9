"""Small exercises for tests, with whatever words they need filled in."""

import tomllib
from textwrap import dedent

from exercises.generator import draw
from exercises.loading import load
from exercises.sheet import Sheet
from grading.marking import mark
from tirage.languages import set_up_translation


def files(toml, words=None, language="en"):
    """`words` maps a heading to its text; None leaves a section out."""
    source = dedent(toml).strip() + "\n"
    file = tomllib.loads(source)
    sections = {"statement": "A statement.", "solution": "A solution."}
    for name, part in file.get("parts", {}).items():
        sections[f"part {name}"] = "A prompt."
        if "options" in part:
            sections[f"options {name}"] = "\n".join(f"- {key}: {key}" for key in part["options"])
    sections |= {f"mistake {name}": "A message." for name in file.get("mistakes", {})}
    sections |= {f"plot {name}": "A picture." for name in file.get("plots", {})}
    body = "".join(f"\n## {key}\n\n{text}\n" for key, text in (sections | (words or {})).items() if text)
    return {"exercise.toml": f'topic = "tests"\n{source}', f"{language}.md": f"# A title\n{body}"}


def exercise(toml, words=None, language="en"):
    return load("small", files(toml, words, language))


def one_step(formula, part="decimals = 2", more=""):
    """The mathematics of an exercise that draws x = 2 and asks for `y`."""
    return f'[draw]\nx = "2"\n[steps]\ny = "{formula}"\n[parts]\ny = {{ {part} }}\n{dedent(more)}'


def marks(definition, pinned=None, **texts):
    drawn = draw(definition.graph, 1, pinned or {"x": 2.0})
    return mark(definition.graph, drawn.given, drawn.answers, texts, "en")


def verdicts(definition, pinned=None, **texts):
    """For each box filled, in order: its named mistake, or else its verdict."""
    parts = marks(definition, pinned, **texts).parts
    return [parts[name].mistake or parts[name].verdict for name in texts]


def sheet(definition, language="en"):
    set_up_translation()
    return Sheet(definition, draw(definition.graph, 1).given, language)
