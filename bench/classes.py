"""Large classes, made quickly. Students' variants and marks are real, and repeat from a small stock."""

import random
from functools import cache

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from exercises.generator import draw
from exercises.models import Variant, definition_of
from exercises.working import Working
from grading.models import Result, Submission
from tests.support.cast import new_member, new_set
from tirage.accounts.models import User
from tirage.courses.models import Course, Enrolment, Role, Sitting, Work
from tirage.courses.scoring import rescore_set

STOCK = 40


@transaction.atomic
def new_class(students, name="bench", password=None):
    """A course in 12 groups; returns its instructor's enrolment."""
    course = Course.objects.create(title=name, time_zone="Europe/Paris")
    add_students(course, range(students), name, password)
    return new_member(course, f"{name}-instructor", Role.INSTRUCTOR)


def add_students(course, numbers, name, password=None):
    hashed = make_password(password)
    users = User.objects.bulk_create(
        User(username=f"{name}-{n}", first_name="Sample", last_name=f"Student {n:05}", password=hashed)
        for n in numbers
    )
    Enrolment.objects.bulk_create(
        Enrolment(
            course=course,
            user=user,
            first_name=user.first_name,
            last_name=user.last_name,
            student_id=f"{n:08}",
            email=f"{user.username}@example.org",
            group=f"G{n % 12 + 1}",
            listed=True,
        )
        for n, user in zip(numbers, users, strict=True)
    )


def typed_answers(variant, chance):
    """The right answers, or on two draws in five those of a named mistake."""
    working = Working(variant.definition.graph, variant.given_values)
    if chance.random() < 0.4 and (mistakes := working.possible_mistakes()):
        working = working.replacing(chance.choice(mistakes).steps)
    return working.as_typed("en")


@cache
def _stock(version_id, size):
    chance, stock = random.Random(1), []
    for seed in range(size):
        variant = Variant.of(version_id, draw(definition_of(version_id).graph, seed))
        texts = typed_answers(variant, chance)
        stock.append((variant, texts, Submission(texts=texts, language="en").marked(variant)))
    return stock


@transaction.atomic
def answered_set(course, exercises=("ci-mean-t",), stock=STOCK, **rules):
    """A homework in which every student has one graded attempt at every exercise."""
    exercise_set, now = new_set(course, exercises=list(exercises), **rules), timezone.now()
    sittings = Sitting.objects.bulk_create(
        Sitting(enrolment=student, set=exercise_set, started_at=now) for student in course.students()
    )
    for item in exercise_set.items():
        drawn = random.Random(item.pk).choices(_stock(item.version_id, stock), k=len(sittings))
        variants = Variant.objects.bulk_create(
            Variant(version_id=v.version_id, seed=v.seed, given=v.given, answers=v.answers)
            for v, _, _ in drawn
        )
        rows = list(zip(sittings, variants, drawn, strict=True))
        Work.objects.bulk_create(
            Work(sitting=sitting, item=item, variant=variant, opened_at=now, attempts_used=1, draft=texts)
            for sitting, variant, (_, texts, _) in rows
        )
        submissions = Submission.objects.bulk_create(
            Submission(
                variant=variant,
                key="k",
                texts=texts,
                language="en",
                received_at=now,
                sent_at=now,
                state="graded",
            )
            for _, variant, (_, texts, _) in rows
        )
        Result.objects.bulk_create(
            Result(submission=each, variant=each.variant, release=r.release, score=r.score, parts=r.parts)
            for each, (_, _, r) in zip(submissions, drawn, strict=True)
        )
        own_result = Result.objects.filter(submission=OuterRef("pk")).values("pk")
        Submission.objects.filter(variant__work__item=item).update(result=Subquery(own_result))
    rescore_set(exercise_set)
    return exercise_set
