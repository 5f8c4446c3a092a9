from tests.access.table import ADMIN, EVERYONE, NOBODY, SIGNED_IN, Row
from tests.support.cast import new_user
from tirage.accounts import links


def token(link):
    return [link.rstrip("/").rpartition("/")[2]]


ROWS = [
    Row("sign-in", EVERYONE),
    Row("sign-out", SIGNED_IN, post={}),
    Row("forgotten-password", EVERYONE),
    Row("staff-invitation", EVERYONE, lambda w: token(links.invite("instructor"))),
    Row("staff-invitation", NOBODY, lambda w: ["guessed"]),
    Row("reset-password", EVERYONE, lambda w: token(links.reset_link(new_user("spare")))),
    Row("reset-password", NOBODY, lambda w: ["guessed"]),
    Row("demo-sign-in", NOBODY, lambda w: token(links.demo_link(w.student.user))),
    Row("account", SIGNED_IN),
    Row("change-password", SIGNED_IN),
    Row("choose-language", EVERYONE, post={"language": "fr"}),
    Row("administration", ADMIN),
    Row("administration", ADMIN, post={"role": "admin"}),
    Row("manage-user", ADMIN, lambda w: [w.student.user_id], post={"action": "reset"}),
]
