import pytest

from tests.gradebook.helpers import page, table_rows, words
from tests.support.cast import HALF_RIGHT, QUARTER_RIGHT, RIGHT, answer, new_member, new_set
from tirage.gradebook.insight import distribution

# 1.58 ± 1.96 × 1.23 / √10
NORMAL_QUANTILE = {**HALF_RIGHT, "lower": "0.82", "upper": "2.34"}


@pytest.fixture
def homework(cast):
    homework = new_set(cast.course)
    attempts = [[RIGHT], [RIGHT], [NORMAL_QUANTILE, RIGHT], [NORMAL_QUANTILE, HALF_RIGHT], [QUARTER_RIGHT]]
    for number, theirs in enumerate(attempts):
        student = new_member(cast.course, f"s{number}")
        for texts in theirs:
            answer(student, homework, texts)
    answer(cast.instructor, homework, NORMAL_QUANTILE)
    return homework


def test_the_results_say_how_each_part_went_and_who_is_stuck(cast, homework):
    response = page(cast.assistant, "set-results", homework.pk)
    _header, mean, sd, lower, _upper, _mistakes, mistake, *_students = table_rows(response)
    assert mean[1:] == ["100%", "100%", "–", "–"]
    # The parts right among the other three are 3, 3, r, r and 1, where r = 1 + the follow-through credit of 1.
    # R: cor(c(1, 1, 1, 1, 0), c(3, 3, 2, 2, 1)) is 0.8017837.
    assert sd[1:4] == ["80%", "80%", "0.8"]
    assert (lower[1], lower[2], lower[4]) == ("40%", "60%", "Sample S3 (2)")
    assert "Common wrong answers: 0.82 (×2)" in lower[0]
    assert (mistake[0].split()[0], mistake[1]) == ("z-for-t", "2")
    assert "Have started5 / 7" in words(response)
    assert "Not started Sample Classmate, Sample Student" in words(response)


def test_a_group_can_be_looked_at_alone(cast, homework):
    assert "Have started0 / 1" in words(page(cast.assistant, "set-results", homework.pk, group="A"))


def test_scores_on_a_boundary_go_up_and_full_marks_go_last():
    assert distribution([0, 0.1, 0.7 - 1e-16, 0.95, 1]) == [1, 1, 0, 0, 0, 0, 0, 1, 0, 2]
