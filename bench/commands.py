"""How long the commands take, on every built-in exercise and for classes of three sizes."""

import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from bench.driving import inside
from exercises.folders import built_in_names
from tests.support.services import ROOT, Site

TIRAGE = [sys.executable, "-m", "tirage"]
SIZES = (30, 500, 5000)
COUNTS = (1, 30, 500)


def timed(*arguments, given=""):
    """The seconds that a command takes, and what it writes."""
    start, command = time.perf_counter(), [*TIRAGE, *map(str, arguments)]
    done = subprocess.run(command, input=given, text=True, check=True, capture_output=True, cwd=ROOT)
    return time.perf_counter() - start, done.stdout


def on_exercise(name):
    """`mark` is given the answers that `draw` wrote."""
    found = {}
    for count in COUNTS:
        found[f"draw {count}"], lines = timed("draw", name, "--count", count, "--json")
        found[f"mark {count}"], marks = timed("mark", "--json", given=lines)
        assert marks.count('"score": 1.0') == count
    found["check 30"] = timed("check", name, "--count", 30)[0]
    found["export 30"] = timed("export", name, "--format", "moodle", "--count", 30)[0]
    return found


def on_class(postgresql, size):
    found = {
        "roster": timed(
            "roster", "-", given="ID,Name\n" + "".join(f"{n},Student {n}\n" for n in range(size))
        )[0]
    }
    with closing(Site(postgresql.new_database())) as site:
        inside(site, "bench.staging", "answered_class", size)
        file = Path(site.folder) / "backup.gz"
        for command in ("backup", "restore"):
            start = time.perf_counter()
            site.run(command, file)
            found[command] = time.perf_counter() - start
            site.environment["DATABASE_URL"] = postgresql.new_database()
    return found


def measure(postgresql):
    figures, by_command = defaultdict(list), defaultdict(dict)
    for name in built_in_names():
        for command, seconds in on_exercise(name).items():
            by_command[command][name] = seconds
    for command, times in by_command.items():
        slowest = max(times, key=times.get)
        figures[f"{command}: median, and {slowest}, s"] = [statistics.median(times.values()), times[slowest]]
    for size in SIZES:
        for command, seconds in on_class(postgresql, size).items():
            figures[f"{command}, s"].append(seconds)
    return figures | {"list, s": timed("list")[0]}
