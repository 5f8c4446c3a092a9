"""The exercises that an instructor may choose from."""

from dataclasses import dataclass

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from exercises.definition import Definition
from exercises.models import Exercise, definition_of
from exercises.words import Words
from tirage.accounts.models import User
from tirage.courses.access import STAFF
from tirage.folding import folded
from tirage.languages import active_language

TOPICS = {
    "bayes": _("Bayes"),
    "estimation": _("Estimation"),
    "likelihood": _("Likelihood"),
    "confidence-intervals": _("Confidence intervals"),
    "tests": _("Tests"),
    "classification": _("Classification"),
    "models": _("Models"),
}


@dataclass(frozen=True)
class Entry:
    exercise: Exercise
    definition: Definition
    course: str | None = None  # The title of the course that wrote it.

    @property
    def words(self) -> Words:
        return self.definition.words_for(active_language())

    @property
    def topic(self) -> str:
        return str(TOPICS.get(self.definition.topic, self.definition.topic))

    def mentions(self, search: str) -> bool:
        prompts = [self.words.texts[key].source for key in self.words.keys("statement", "part ")]
        text = folded(
            " ".join([self.exercise.name, self.topic, self.words.title, self.words.summary, *prompts])
        )
        return all(word in text for word in folded(search).split())


def available(user: User) -> QuerySet[Exercise]:
    """The built-in exercises, those of the courses on whose staff the user is, and those shared with the site."""
    courses = user.enrolments.filter(role__in=STAFF, dropped=False).values("course")
    own = Q(own__archived=False) & (Q(own__shared=True) | Q(own__course__in=courses))
    return Exercise.objects.filter(Q(built_in=True) | own, latest__isnull=False)


def entries(user: User) -> list[Entry]:
    """By topic, in teaching order."""
    exercises = available(user).annotate(course=F("own__course__title"))
    found = [Entry(exercise, definition_of(exercise.latest_id), exercise.course) for exercise in exercises]
    rank = {topic: position for position, topic in enumerate(TOPICS)}
    return sorted(
        found, key=lambda e: (rank.get(e.definition.topic, len(rank)), e.topic, folded(e.words.title))
    )
