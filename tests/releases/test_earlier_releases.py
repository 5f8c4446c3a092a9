"""What each release stored must open, whole, in this one. The samples are never edited."""

import json
import lzma
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from exercises.expressions.values import as_json, from_json
from exercises.folders import find
from exercises.generator import draw
from grading.checking import check
from tests.releases.making import row_counts
from tests.support.services import Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
every_release = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)


@every_release
def test_its_database_opens_whole(folder, tmp_path):
    facts, database = json.loads((folder / "facts.json").read_text()), tmp_path / "tirage.sqlite3"
    database.write_bytes(lzma.decompress((folder / "site.sqlite3.xz").read_bytes()))
    with closing(Site(TIRAGE_DATA=str(tmp_path))) as site:
        found = json.loads(site.python("from tests.releases.sample_site import report; report()"))
    assert found == {key: facts[key] for key in found}
    # A late full answer keeps 80%; an extension lifts the penalty from a quarter; one box in four of the exam.
    by_hand = [
        ["Late", "Student", 8],
        ["Late", "Classmate", 2.5],
        ["Mixed", "Classmate", 12],
        ["Exam", "Student", 2.5],
    ]
    assert all(each in found["points"] for each in by_hand)
    rows = row_counts(database)
    assert [table for table, count in facts["rows"].items() if rows.get(table, 0) < count] == []


@every_release
def test_its_exercise_folder_gives_the_same_answers(folder):
    drawn, definition = (
        json.loads((folder / "facts.json").read_text())["draw"],
        find(str(folder / "exercise")),
    )
    answers = draw(definition.graph, 1, from_json(drawn["given"])).answers
    assert as_json(answers) == {
        name: answer if isinstance(answer, str) else pytest.approx(answer, rel=1e-9)
        for name, answer in drawn["answers"].items()
    }
    assert check(definition, 5).faults == []


def test_the_migrations_describe_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
