"""The shape of the table of every URL against every role. Its rows are in ``rows/``, one file for each app."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from django.urls import reverse

from exercises.folders import find
from tests.support.cast import HALF_RIGHT, answer, new_set, shown_answers
from tirage.courses.drafts import by_position

ROLES = ("visitor", "outsider", "admin", "classmate", "student", "assistant", "instructor")

EVERYONE = frozenset(ROLES)
SIGNED_IN = EVERYONE - {"visitor"}
MEMBERS = frozenset({"classmate", "student", "assistant", "instructor"})
STAFF = frozenset({"assistant", "instructor"})
INSTRUCTOR = frozenset({"instructor"})
STUDENT = frozenset({"student"})
ADMIN = frozenset({"admin"})
TEACHERS = frozenset({"outsider", "admin", "instructor"})
NOBODY = frozenset()


@dataclass(frozen=True)
class Row:
    """`arguments` makes the URL's arguments from a World. Those allowed get a success; the others a refusal."""

    name: str
    allowed: frozenset
    arguments: Callable = lambda world: []
    post: dict | Callable | None = None

    def request(self, world):
        """The URL, and the data to post if there is any."""
        url = reverse(self.name, args=self.arguments(world))
        return url, self.post(world) if callable(self.post) else self.post


def all_rows():
    apps = sorted(path.stem for path in Path(__file__).with_name("rows").glob("*.py"))
    return [row for app in apps for row in importlib.import_module(f"tests.access.rows.{app}").ROWS]


class NoSuchFile(Exception):
    pass


class World:
    """The cast, with a homework that `student` has answered."""

    exercise = "ci-mean-t"

    def __init__(self, cast):
        vars(self).update(vars(cast))

    @property
    def right_answers(self):
        return by_position(self.work, shown_answers(self.work))

    def first(self, kind):
        """The name of the exercise's first plot, data file or part."""
        definition = find(self.exercise)
        for name in definition.graph.parts if kind == "parts" else getattr(definition, kind):
            return name
        raise NoSuchFile

    @cached_property
    def homework(self):
        return new_set(self.course)

    @cached_property
    def item(self):
        return self.homework.items().get()

    @cached_property
    def work(self):
        return answer(self.student, self.homework, HALF_RIGHT)

    @cached_property
    def exam(self):
        return new_set(self.course, "exam")
