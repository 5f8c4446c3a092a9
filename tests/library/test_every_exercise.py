"""Short forms of ``make check-library``."""

import pytest

from exercises.folders import built_in_names, find
from grading.checking import check
from tests.independent.solution_code import disagreements
from tests.support.services import ROOT, program
from tirage.cli.catalogue import catalogue

every_exercise = pytest.mark.parametrize("name", built_in_names())


@every_exercise
def test_it_is_sound(name):
    assert check(find(name), 8).faults == []


@every_exercise
def test_r_finds_the_same_answers(name):
    program("Rscript", "r-base-core")
    faults, compared = disagreements(name, 3)
    assert (faults, compared > 0) == ([], True)


@every_exercise
def test_each_language_has_every_text_and_shows_the_same_values(name):
    definition = find(name)
    english = definition.words["en"]
    assert sorted(definition.words) == ["cs", "en", "es", "fr"]
    assert len(definition.graph.mistakes) >= 2
    for words in definition.words.values():
        assert words.summary
        for kinds in (("statement", "part ", "option "), ("hint ", "mistake ", "unit ", "solution")):
            assert set(words.keys(*kinds)) == set(english.keys(*kinds))
        shown = [
            {gap.name for gap in each.gaps(each.keys("statement", "part "))} for each in (words, english)
        ]
        assert shown[0] == shown[1]


def test_the_catalogue_is_up_to_date():
    assert (ROOT / "docs" / "catalogue.md").read_text().strip() == catalogue()
