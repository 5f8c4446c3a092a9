"""Run inside a site, to make what the clients will use. Each function returns plain data."""

from django.apps import apps
from django.db import connection

from bench.classes import answered_set, new_class
from bench.sessions import sessions_for
from tests.support.cast import new_set, shown_answers
from tirage.courses.drafts import by_position
from tirage.courses.drawing import works_for
from tirage.courses.models import Work

AUTOVACUUM_THRESHOLD = 50
EXAM = ["ci-mean-t", "two-gaussians", "bayes-screening", "mle-normal", "z-test"]


def _class(students, name, password=None):
    course = new_class(students, name, password).course
    places = list(course.students().select_related("user").order_by("pk"))
    return course, places, sessions_for([place.user for place in places])


def homework(students):
    """The t interval twice: once with its variants drawn ahead, as publishing does, and once without."""
    course, places, sessions = _class(students, "homework")
    ahead, fresh = (new_set(course, exercises=["ci-mean-t"], attempts=20) for _each in range(2))
    items = list(ahead.items())
    works = [works_for(place, ahead, items)[0] for place in places]
    for model in apps.get_models():  # As autovacuum would have, between publishing and the class.
        if model.objects.count() > AUTOVACUUM_THRESHOLD:
            connection.cursor().execute(f"ANALYZE {model._meta.db_table}")
    return {
        "ahead": items[0].get_absolute_url(),
        "fresh": fresh.items().get().get_absolute_url(),
        "students": [
            {"session": key, "work": work.pk, "given": work.variant.given}
            for key, work in zip(sessions, works, strict=True)
        ],
    }


def answered_class(students):
    return answered_set(new_class(students).course, EXAM).pk


def exam(students):
    """Unpublished: the instructor publishes it over HTTP, and the workers draw ahead."""
    course, _places, sessions = _class(students, "exam")
    instructor = course.enrolments.get(role="instructor").user
    exercise_set = new_set(course, "exam", EXAM, published=False)
    return {"set": exercise_set.pk, "sessions": sessions, "instructor": sessions_for([instructor])[0]}


def exam_answers(set_id):
    """For each student in order: their works, each with the boxes of its right answers."""
    papers = {}
    for work in (
        Work.objects.filter(sitting__set=set_id)
        .select_related("variant", "sitting")
        .order_by("sitting__enrolment")
    ):
        boxes = {f"w{work.pk}-{name}": text for name, text in by_position(work, shown_answers(work)).items()}
        papers.setdefault(work.sitting_id, []).append([work.pk, boxes])
    return list(papers.values())


def accounts(students, password):
    return [place.user.username for place in _class(students, "accounts", password)[1]]
