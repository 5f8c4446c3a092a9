"""Limits on how often anyone may ask for something, far above what a person does.

Each web process counts by itself, in memory: that costs no query, holds while Redis is away, and loses nothing
that matters on a restart. Limits on guessing, which must be exact, are in `tirage.accounts.limits`.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from tirage import error_pages
from tirage.accounts.limits import address_of

MAX_COUNTED = 50_000  # Past it, the oldest count is forgotten.


@dataclass(frozen=True)
class Rate:
    times: int
    seconds: int = 60
    method: str = "POST"


_ENTERING = Rate(30)
# Visitors are known only by their address, which a whole campus may share.
VISITORS = Rate(3000, 600)

# By URL name, for one person.
RATES = {
    "echo": Rate(600, method="GET"),
    "draft": Rate(1200),  # In an exam's last seconds, every keystroke is saved.
    "submit": Rate(120),
    "hand-in": Rate(120),
    "own-data": Rate(6, method="GET"),
    "sign-in": _ENTERING,
    "join": _ENTERING,
    "lti-launch": _ENTERING,
    "invitation": _ENTERING,
    "staff-invitation": _ENTERING,
    "forgotten-password": _ENTERING,
    "reset-password": _ENTERING,
    "change-password": _ENTERING,
    "account": _ENTERING,
}


class Counts:
    """Requests in a window of time that opens with the first of them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._windows: OrderedDict[object, tuple[float, int]] = OrderedDict()

    def wait(self, key: object, rate: Rate, now: float) -> float:
        """Count a request. Returns 0 if it is allowed, and otherwise the seconds until one will be."""
        with self._lock:
            ends, count = self._windows.get(key, (now, 0))
            if ends <= now:
                ends, count = now + rate.seconds, 0
                self._windows.pop(key, None)
            self._windows[key] = ends, count + 1
            if len(self._windows) > MAX_COUNTED or next(iter(self._windows.values()))[0] <= now:
                self._windows.popitem(last=False)
        return ends - now if count >= rate.times else 0


class RateLimits:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond, self.counts = respond, Counts()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.respond(request)

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        rate = RATES.get(name)
        if rate is None or rate.method != request.method:
            return None
        who, rate = (request.user.pk, rate) if request.user.pk else (address_of(request), VISITORS)
        wait = self.counts.wait((name, who), rate, time.monotonic())
        return error_pages.too_often(request, wait) if wait else None
