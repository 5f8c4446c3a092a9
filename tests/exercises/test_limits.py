import pytest

from exercises.errors import ExerciseError, TooMuchWork
from exercises.expressions.budget import Budget
from exercises.expressions.formula import Formula
from exercises.loading import load
from tests.exercises.small import files, one_step
from tests.independent.hostile import greedy_exercises, use_in_full
from tirage.languages import set_up_translation

GREEDY = greedy_exercises()
OUT_OF_WORK = "more than 5,000,000 operations"
CAUSES = {
    "a column paired with a row": "20000 at most",
    "a fit with a hundred columns": "at most 30 predictors",
    "a list of long texts": "at most 400 characters",
    "huge drawn values": "more room than 100,000 numbers",
    "a deep dotted key": "more than 500 points",
    "blocks with many cases": "includes itself",
    "unclosed mathematics": "at most 200 times",
    "deep mathematics": "too long to typeset",
    "macros that double": "cannot define commands",
    "a placeholder of spaces": "is no placeholder",
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_greedy_exercise_is_stopped_and_told_why(name):
    set_up_translation()
    with pytest.raises(ExerciseError, match=CAUSES.get(name, OUT_OF_WORK)):
        use_in_full(GREEDY[name])


def test_a_fit_is_paid_for_before_it_starts():
    with pytest.raises(TooMuchWork), Budget(1000).paying():
        Formula("poisson_regression([1, 1], [1, 2])").evaluate({})


@pytest.mark.parametrize("through_a_mistake", [False, True])
def test_a_step_rests_on_at_most_sixty_others(through_a_mistake):
    chain = "\n".join(f's{k} = "s{k - 1}"' for k in range(1, 62))
    steps = "\n".join(f's{k} = "1"' for k in range(1, 62)) if through_a_mistake else chain
    toml = one_step("s61", more=f"[mistakes.m]\n{chain}").replace("[steps]", f'[steps]\ns0 = "1"\n{steps}')
    with pytest.raises(ExerciseError, match="rests on more than 60 steps"):
        load("long", files(toml))


def test_an_exercise_has_at_most_twelve_languages():
    sources = files(one_step("x"))
    with pytest.raises(ExerciseError, match="at most 12 languages"):
        load("many", sources | {f"a{letter}.md": sources["en.md"] for letter in "abcdefghijkl"})
