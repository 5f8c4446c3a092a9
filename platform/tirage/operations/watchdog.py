"""A limit on computing time that holds in any thread. Signals and Celery's limits only reach a main thread.

It counts processor time, so that a busy or suspended machine never makes sound work look endless.
"""

import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

TICK_SECONDS = 0.25

_lock = threading.Lock()
_watched: dict[int, tuple[Callable[[], float], float]] = {}  # By thread: its clock and its deadline.


class OutOfTime(BaseException):
    """Not an Exception, which the interrupted code might catch and carry on."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    thread = threading.get_ident()
    clock: Callable[[], float] = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = partial(time.clock_gettime, time.pthread_getcpuclockid(thread))
    with _lock:
        _start_watching(os.getpid())
        _watched[thread] = clock, clock() + seconds
    try:
        yield
    finally:
        with _lock:
            if _watched.pop(thread, None) is None:
                _raise_in(thread, None)  # Withdraws an interruption that has not landed yet.


@cache
def _start_watching(process: int) -> None:
    """Once for each process, since threads do not survive a fork."""
    threading.Thread(target=_watch, name="watchdog", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(TICK_SECONDS)
        with _lock:
            for thread, (clock, deadline) in list(_watched.items()):
                if _is_importing(thread):  # That is slow only once, and must not be left half done.
                    _watched[thread] = clock, deadline + TICK_SECONDS
                elif clock() > deadline:
                    del _watched[thread]
                    _raise_in(thread, ctypes.py_object(OutOfTime))


def _is_importing(thread: int) -> bool:
    frames = traceback.walk_stack(sys._current_frames().get(thread))
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)


def _raise_in(thread: int, exception: object) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)
