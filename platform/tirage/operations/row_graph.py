"""Which rows hang from which, read from the models' keys, so that no table has to be listed here."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import ForeignKey, Model, QuerySet

from exercises.models import Variant
from tirage.accounts.models import User
from tirage.courses.models import Enrolment, Work

BATCH = 500

# A key to a person by one of these names says whom a row is about. Any other says who did something, such as
# giving a mark, and that row is not theirs to download or to take away with them.
ABOUT = {"user", "enrolment", "student", "place"}

Rows = dict[type[Model], set[Any]]  # Primary keys, by model.


@cache
def keys_to(target: type[Model]) -> list[ForeignKey]:
    fields = [field for model in apps.get_models(True) for field in model._meta.local_concrete_fields]
    return [field for field in fields if isinstance(field, ForeignKey) and field.related_model is target]


def batches(model: type[Model], name: str, values: Collection[Any]) -> Iterator[QuerySet]:
    """The rows whose field `name` is among `values`."""
    ordered = sorted(values)
    for start in range(0, len(ordered), BATCH):
        yield model._base_manager.filter(**{f"{name}__in": ordered[start : start + BATCH]})


def column(model: type[Model], wanted: str, name: str, values: Collection[Any]) -> set[Any]:
    found = {each for rows in batches(model, name, values) for each in rows.values_list(wanted, flat=True)}
    return found - {None}


def hanging_from(model: type[Model], roots: Collection[Any]) -> Rows:
    """These rows, and all that make no sense without them."""
    found: Rows = defaultdict(set)
    waiting = [(model, set(roots))]
    while waiting:
        target, new = waiting.pop()
        if not (new := new - found[target]):
            continue
        found[target] |= new
        waiting += [
            (key.model, column(key.model, "pk", key.name, new))
            for key in keys_to(target)
            if _owns(key, is_root=target is model)
        ]
        if target is Work:  # The one key that points at what its row owns, and the way to its submissions.
            waiting.append((Variant, column(Work, "variant", "pk", new)))
    return {each: keys for each, keys in found.items() if keys}


def _owns(key: ForeignKey, *, is_root: bool) -> bool:
    if key.remote_field.on_delete is models.SET_NULL:
        return False
    if key.related_model in (User, Enrolment):
        return key.name in ABOUT
    return is_root or not key.null or key.remote_field.on_delete is models.CASCADE
