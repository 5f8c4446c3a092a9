"""Runs each exercise's own R and Python code on its downloaded files, and compares every answer.

    python -m tests.independent.solution_code [--count 20] [EXERCISE…]

The code must leave each answer in a variable named after its part. What a solution's code leaves out
(formulas, as functions of their symbols, and choices that depend on the draw) is in ``r/EXERCISE.R``,
which runs after it.
"""

import argparse
import contextlib
import dataclasses
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from exercises.expressions.symbolic import parse_symbolic, symbolic_value
from exercises.folders import built_in_names, find
from exercises.generator import draw
from exercises.parts import Kind, chosen
from exercises.sheet import Sheet

EXTRA = Path(__file__).parent / "r"
RELATIVE_TOLERANCE = 1e-6
SHARE_OF_LAST_DIGIT = 0.02  # Iterative fits stop at slightly different points in different programs.

RUNNER = """
for (folder in commandArgs(TRUE)) {
  setwd(folder)
  scope <- new.env()
  report <- function(name, value)
    cat(name, "=", paste(value, collapse = ","), "\n", sep = "", file = "out", append = TRUE)
  invisible(capture.output(sys.source("code.R", scope)))
}
"""


def points(part):
    return {
        name: low + (high - low) * np.random.default_rng(n).random(3)
        for n, (name, (low, high)) in enumerate(part.symbols.items())
    }


def r_report(part):
    value = part.name
    if part.kind is Kind.FORMULA:
        arguments = [f"{name} = c({', '.join(map(repr, x.tolist()))})" for name, x in points(part).items()]
        value = f"mapply({part.name}, {', '.join(arguments)})"
    return f'if (exists("{part.name}", inherits = FALSE)) report("{part.name}", {value})'


def agrees(part, expected, found):
    if part.kind is Kind.CHOICE:
        return chosen(expected) == set(found.split(","))
    try:
        numbers = np.array(found.split(","), dtype=float)
    except ValueError:
        return False
    if part.kind is Kind.FORMULA:
        expected = symbolic_value(parse_symbolic(expected, part.symbols, phi=True), points(part))
        return np.allclose(numbers, expected, rtol=RELATIVE_TOLERANCE, atol=1e-12)
    return numbers.size == 1 and abs(numbers[0] - expected) <= SHARE_OF_LAST_DIGIT * 10.0 ** -part.place(
        expected
    )


def python_answers(source, folder):
    scope = {}
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        exec(source, scope)  # The library's own sample code, run as a student would run it.
    return scope


def disagreements(name, count):
    """Returns the faults found, and how many answers were compared."""
    definition = find(name)
    parts = definition.graph.parts
    if "r" not in definition.code or (definition.data and "python" not in definition.code):
        return ["the solution's code is missing"], 0
    extra = EXTRA / f"{name}.R"
    r_code = "\n".join([definition.code["r"], extra.read_text() if extra.exists() else ""])
    definition = dataclasses.replace(definition, code={**definition.code, "r": r_code})
    draws = [draw(definition.graph, seed) for seed in range(1, count + 1)]
    fixed = {n for n, p in parts.items() if p.options and len({chosen(d.answers[n]) for d in draws}) == 1}
    faults, compared = [], 0
    with tempfile.TemporaryDirectory() as root:
        folders, codes = [Path(root, str(drawn.seed)) for drawn in draws], []
        for drawn, folder in zip(draws, folders, strict=True):
            folder.mkdir()
            sheet = Sheet(definition, drawn.given, "en")
            for data in definition.data:
                (folder / f"{data}.csv").write_text(sheet.csv(data))
            codes.append(sheet.code())
            (folder / "code.R").write_text("\n".join([codes[-1]["r"], *map(r_report, parts.values())]))
            (folder / "out").touch()
        Path(root, "run.R").write_text(RUNNER)
        r = subprocess.run(["Rscript", Path(root, "run.R"), *folders], capture_output=True, text=True)
        if r.returncode:
            return [f"R failed: {r.stderr.strip()}"], 0
        for drawn, folder, code in zip(draws, folders, codes, strict=True):
            in_r = dict(line.split("=", 1) for line in (folder / "out").read_text().splitlines())
            cases = [("R", part, in_r.get(n)) for n, part in parts.items() if n in in_r or n not in fixed]
            if "python" in code:
                scope = python_answers(code["python"], folder)
                cases += [("Python", part, scope.get(n)) for n, part in parts.items() if part.is_numeric]
            for program, part, found in cases:
                compared += 1
                if not agrees(part, expected := drawn.answers[part.name], str(found)):
                    faults.append(f"seed {drawn.seed}: {part.name} is {expected}, and {found} in {program}")
    return faults, compared


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*")
    parser.add_argument("--count", type=int, default=20)
    arguments = parser.parse_args()
    total = failed = 0
    for name in arguments.exercises or built_in_names():
        faults, compared = disagreements(name, arguments.count)
        print(f"{name}: {compared} answers compared, {len(faults)} faults", *faults[:8], sep="\n  ")
        total, failed = total + compared, failed + len(faults)
    print(f"{total} answers compared, {failed} faults")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
