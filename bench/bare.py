"""The least that Django, PostgreSQL and Celery can do for the same requests: the yardstick for Tirage's speed.

Its page loads the session, the user and one row, and renders a small template. Its submit also inserts a row,
has a Celery worker read and update it, waits on a Redis list, and renders.
"""

import json
import os
import sys

import django
import environ
from celery import Celery
from django.conf import settings
from redis import Redis

PAGE = """<!doctype html><title>Exercise</title><h1>{{ user.username }}</h1><p>{{ row.numbers }}</p>
<form method="post">{% csrf_token %}<input name="answer" value="{{ row.answer }}"></form><p>{{ row.score }}</p>"""

settings.configure(
    SECRET_KEY=os.environ["SECRET_KEY"],
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {**environ.Env.db_url_config(os.environ["DATABASE_URL"]), "CONN_MAX_AGE": None}},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "OPTIONS": {
                "loaders": [
                    (
                        "django.template.loaders.cached.Loader",
                        [("django.template.loaders.locmem.Loader", {"page": PAGE})],
                    )
                ]
            },
        }
    ],
)
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.shortcuts import render  # noqa: E402
from django.urls import path  # noqa: E402

app = Celery("bare", broker=os.environ["REDIS_URL"])
app.conf.update(task_ignore_result=True, worker_prefetch_multiplier=1, CELERY_DB_REUSE_MAX=100_000)
redis = Redis.from_url(os.environ["REDIS_URL"])


class Row(models.Model):
    user = models.ForeignKey(User, models.PROTECT)
    numbers = models.JSONField(default=list)
    answer = models.TextField(default="")
    score = models.FloatField(null=True)

    class Meta:
        app_label = "bare"

    def __str__(self):
        return self.answer


@app.task(name="grade")
def grade(row_id):
    row = Row.objects.get(pk=row_id)
    row.score = float(row.answer == "1")
    row.save(update_fields=["score"])
    redis.rpush(f"done:{row_id}", row.score)


def page(request, row_id):
    row = Row.objects.get(pk=row_id, user=request.user)
    if request.method == "POST":
        row = Row.objects.create(user=request.user, answer=request.POST["answer"])
        grade.delay(row.pk)
        row.score = redis.blpop([f"done:{row.pk}"], 30)[1].decode()
    return render(request, "page", {"row": row, "user": request.user})


urlpatterns = [path("rows/<int:row_id>/", page)]
application = get_wsgi_application()

if __name__ == "__main__":
    from bench.sessions import sessions_for

    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    users = User.objects.bulk_create(User(username=f"student-{n}") for n in range(int(sys.argv[1])))
    rows = Row.objects.bulk_create(Row(user=user, numbers=list(range(12))) for user in users)
    connection.cursor().execute("ANALYZE")
    print(json.dumps([[key, f"/rows/{row.pk}/"] for key, row in zip(sessions_for(users), rows, strict=True)]))
