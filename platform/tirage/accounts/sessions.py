"""Sessions that know their user, so that one query reads both."""

from typing import Any

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.backends import db
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from tirage.accounts.models import Session, User
from tirage.prebuilt import ALL, Joined

_with_users = Joined(Session.objects.all(), ALL, user=ALL)


class SessionStore(db.SessionStore):
    _user: User | None = None

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session: Any = super().create_model_instance(data)
        session.user_id = data.get(SESSION_KEY)
        return session

    def _get_session_from_db(self) -> Session | None:
        for session in _with_users.find(pk=self.session_key):
            if session.expire_date > timezone.now():
                self._user = session.user
                return session
        self._session_key = None
        return None

    def signed_in_user(self) -> User | None:
        """Nobody, if the account has been closed or its password changed since this session began."""
        proof, user = self.get(HASH_SESSION_KEY, ""), self._user
        holds = user and user.is_active and constant_time_compare(proof, user.get_session_auth_hash())
        return user if holds else None


class Authentication(AuthenticationMiddleware):
    """Every other case than a sound session is left to Django."""

    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        if isinstance(request.session, SessionStore) and (user := request.session.signed_in_user()):
            request.user = user
