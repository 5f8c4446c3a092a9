"""When two places turn out to be one student's, what staff gave to either must go on counting."""

from tirage.courses.drawing import locked_sitting
from tirage.courses.models import Enrolment, ExerciseSet
from tirage.courses.scoring import rescore


def hand_over_marks(leaving: Enrolment, staying: Enrolment) -> None:
    """Call it in a transaction. Where both have a mark, that of the place that stays holds."""
    marked = staying.outside_marks.values("column")
    leaving.outside_marks.exclude(column__in=marked).update(enrolment=staying)
    overridden = ExerciseSet.objects.filter(sittings__enrolment=leaving, sittings__overrides__isnull=False)
    for exercise_set in overridden.distinct().order_by("pk"):
        old, new = locked_sitting(leaving, exercise_set), locked_sitting(staying, exercise_set)
        taken = set(new.overrides.values_list("item", "part"))
        moving = [each.pk for each in old.overrides.all() if (each.item_id, each.part) not in taken]
        old.overrides.filter(pk__in=moving).update(sitting=new)
        rescore([old.pk, new.pk])
