import re
from pathlib import Path

import pytest
from django.urls import reverse

from exercises.folders import read_files
from exercises.loading import load
from grading.checking import check
from tests.authoring.drafting import FILES, WORDS, changed, new_draft, press, publish
from tests.support.cast import new_set, opened, signed_in
from tirage.authoring import forms, publishing
from tirage.authoring.models import OwnExercise
from tirage.courses import editing, library
from tirage.courses.jobs import advance


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr(publishing, "DRAWS", 12)


def test_a_sound_draft_becomes_a_version_and_is_logged_once(cast, settle):
    own = new_draft(cast.instructor)
    assert "Version 1 is published" in publish(cast.instructor, own, settle)
    assert "Version 1 is published" in publish(cast.instructor, own, settle)
    assert (own.exercise.latest.files, own.has_changes) == (FILES, False)
    assert cast.course.log.filter(action="exercise-published").count() == 1


def test_a_draft_that_fails_the_checks_is_refused_with_its_line_and_seed(cast, settle):
    own = new_draft(cast.instructor, changed("integer(1000, 90000)", "uniform(1000, 90000)"))
    page = publish(cast.instructor, own, settle)
    assert own.exercise.latest is None
    assert all(
        text in page for text in ("Not published", "exercise.toml, line 4", "is not rounded", "Seed 1")
    )


def test_a_check_in_the_smallest_slices_shows_progress_and_counts_every_draw_once(cast, settle, monkeypatch):
    monkeypatch.setattr(publishing, "SLICE_SECONDS", -1)
    own = new_draft(cast.instructor, changed("integer(1000, 90000)", "1000"))
    press(cast.instructor, own, "publish")
    job, progress = own.job, []
    while job.state == "running":
        advance(job.pk, job.turn)
        job.refresh_from_db()
        progress.append(job.done)
    assert sorted(set(progress)) == list(range(1, 13))
    assert job.data["faults"][0]["message"].startswith("66 of 66 pairs")


def test_what_is_typed_during_the_checks_is_not_published(cast, settle):
    own = new_draft(cast.instructor)
    press(cast.instructor, own, "publish")
    press(cast.instructor, own, "save", **{"en.md": "broken"})
    settle()
    own = OwnExercise.objects.get()
    assert (own.exercise.latest.files, own.has_changes) == (FILES, True)


def test_a_later_request_takes_the_place_of_one_that_is_running(cast, settle):
    own = new_draft(cast.instructor)
    press(cast.instructor, own, "publish")
    publish(cast.instructor, own, settle, **{"en.md": WORDS + "Later."})
    assert own.exercise.versions.get().files["en.md"].endswith("Later.")


def test_a_new_version_leaves_students_theirs_and_names_the_sets_behind(cast, settle):
    own, homework = new_draft(cast.instructor), new_set(cast.course, title="Week one")
    publish(cast.instructor, own, settle)
    editing.add_exercises(homework, [own.exercise.latest_id])
    opened(cast.student, homework, 1)
    page = publish(cast.instructor, own, settle, **changed("x / 2", "x / 4"))
    assert "Version 2 is published" in page
    assert f'{reverse("item-versions", args=[homework.items()[1].pk])}">Week one' in page
    assert opened(cast.student, homework, 1)[1].variant.version.number == 1
    press(cast.instructor, own, "revert", version=1)
    assert own.files == FILES


def test_an_exercise_is_private_until_shared_and_gone_when_archived(cast, settle):
    own = new_draft(cast.instructor)

    def readers(action):
        signed_in(cast.instructor).post(reverse("own-exercise-action", args=[own.pk]), {"action": action})
        roles = ("instructor", "assistant", "outsider")
        return [role for role in roles if own.exercise in library.available(getattr(cast, role).user)]

    assert readers("") == []
    publish(cast.instructor, own, settle)
    assert readers("") == ["instructor", "assistant"]
    address = reverse("new-exercise", args=[cast.outsider.course_id])
    assert signed_in(cast.outsider).post(address, {"start": own.pk}).context["form"].errors
    assert readers("share") == ["instructor", "assistant", "outsider"]
    signed_in(cast.outsider).post(address, {"start": own.pk, "title": r"Mine \1"})
    assert cast.outsider.course.own_exercises.get().files == changed("Halving", r"Mine \1", "en.md")
    assert readers("archive") == []


def costly(times):
    return " + ".join(["0 * sum(normal_cdf(t_cdf(sequence(1, 20000), 3)))"] * times)


@pytest.mark.parametrize(
    ("files", "task"),
    [
        (changed("x / 2", f"x / 2 + {costly(25)}"), "drawing one student's numbers"),
        (changed("x / 2", f"x / 2 + {costly(6)}"), "marking one submission"),
        (
            changed('half = "x / 2"', 'half = "x / 2"\nall = "sequence(1, 20000)"')
            | {"en.md": WORDS + "{{all}} " * 3},
            "writing out the texts",
        ),
    ],
)
def test_an_exercise_that_costs_more_than_its_budget_is_refused(cast, settle, files, task):
    own = new_draft(cast.instructor, files)
    publish(cast.instructor, own, settle)
    assert own.exercise.latest is None
    assert own.job.data["faults"][0]["message"].startswith(task)


@pytest.mark.parametrize("name", forms.STARTERS)
def test_each_template_is_sound(name):
    assert check(load(name, read_files(Path(forms.__file__).with_name("starters") / name)), 30).faults == []


def test_the_guides_exercise_is_sound():
    guide = (Path(__file__).parents[2] / "docs" / "authors.md").read_text(encoding="utf-8")
    maths, words = re.findall(r"```(?:toml|markdown)\n(.*?)```", guide, re.DOTALL)[:2]
    assert check(load("odds-ratio", {"exercise.toml": maths, "en.md": words}), 30).faults == []


def test_the_guides_choice_and_plot_are_sound():
    guide = (Path(__file__).parents[2] / "docs" / "authors.md").read_text(encoding="utf-8")
    maths, words, additions, more_words = re.findall(r"```(?:toml|markdown)\n(.*?)```", guide, re.DOTALL)[:4]
    step, part, plot = additions.split("\n", 2)
    maths = maths.replace("[parts]", f"{step}\n[parts]").replace("[mistakes]", f"{part}\n[mistakes]") + plot
    words = words.replace("## part ratio", "{{plot sleep}}\n\n## part ratio") + more_words
    assert check(load("odds-ratio", {"exercise.toml": maths, "en.md": words}), 30).faults == []
