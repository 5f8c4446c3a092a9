"""The class that suffers the faults. This runs in the site's own shell."""

import json

from django.db import transaction

from bench.classes import new_class
from tests.support.cast import new_set, signed_in


@transaction.atomic
def prepare(students, password, limit):
    course = new_class(students, "faults", password).course
    sets = {"steady": new_set(course, attempts=None), "limited": new_set(course, attempts=limit)}
    people = [
        (place.user.username, signed_in(place).cookies["sessionid"].value)
        for place in course.students().select_related("user")
    ]
    print(json.dumps({"people": people, **{name: each.items().get().pk for name, each in sets.items()}}))
