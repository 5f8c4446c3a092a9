"""A launch's steps rest on a signed message, so being signed in gets nobody through them."""

from tests.access.table import ADMIN, EVERYONE, INSTRUCTOR, NOBODY, Row
from tirage.lms.models import Platform

ADDRESS = "https://learn.example.edu"


def platform():
    fields = {"kind": "moodle", "name": "Sample", "address": ADDRESS, "issuer": ADDRESS, "client_id": "1"}
    return Platform.objects.create(**fields, login_url=f"{ADDRESS}/mod/lti/auth.php", deployment_ids="1")


def linked(world):
    platform().links.create(context_id="1", title="Sample", course=world.course)
    return [world.course.pk]


ROWS = [
    Row("lti-keys", EVERYONE),
    Row("lti-login", EVERYONE, post=lambda w: {"iss": platform().issuer, "login_hint": "1"}),
    Row("lti-login", NOBODY),
    Row("lti-launch", NOBODY, post={"state": "guessed", "id_token": "guessed"}),
    Row("lti-enter", NOBODY, lambda w: ["guessed"]),
    Row("lti-open", NOBODY, post={"ticket": "guessed"}),
    Row("lti-pick", NOBODY, post={"ticket": "guessed"}),
    Row("lti-account", NOBODY, post={"action": "connect"}),
    Row("lti-set-up", NOBODY, post=lambda w: {"action": "attach", "course": w.course.pk}),
    Row("lti-platforms", ADMIN),
    Row("lti-new-platform", ADMIN, lambda w: ["moodle"]),
    Row("lti-platform", ADMIN, lambda w: [platform().pk], post={}),
    Row("lti-course", INSTRUCTOR, lambda w: [w.course.pk]),
    Row("lti-course", INSTRUCTOR, linked),
    Row("lti-people", INSTRUCTOR, linked),
    Row("lti-action", INSTRUCTOR, linked, post={"action": "resend"}),
    Row("lti-unlink", INSTRUCTOR, linked, post={}),
]
