"""Signing many people in at once, without the cost of their passwords."""

from importlib import import_module

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY


def sessions_for(users):
    store = import_module(settings.SESSION_ENGINE).SessionStore

    def session(user):
        data = {
            SESSION_KEY: str(user.pk),
            BACKEND_SESSION_KEY: "django.contrib.auth.backends.ModelBackend",
            HASH_SESSION_KEY: user.get_session_auth_hash(),
        }
        return store().create_model_instance(data)

    return [each.session_key for each in store.get_model_class().objects.bulk_create(map(session, users))]
