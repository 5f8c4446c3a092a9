"""The Celery app and its thin tasks. Each takes ids, and running one twice changes nothing."""

import os

from celery import Celery, signals
from django.conf import settings

from tirage.dispatch import TASKS, perform

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tirage.settings")

TIME_LIMITS = {"grading": 30, "jobs": 120}  # Seconds, after which a task's process is killed.

app = Celery("tirage", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_timeout": 10,
        "socket_connect_timeout": 3,
        "health_check_interval": 5,
        # A lost message's row is sent again, so Redis need not know of acknowledgements. If it did, each one that
        # failed while it was away would hold a place for ever, and the worker would stop taking tasks.
        "ack_emulation": False,
    },
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_lost_wait=1,
    CELERY_DB_REUSE_MAX=100_000,
)


@signals.setup_logging.connect
def _keep_the_sites_logging(**_: object) -> None:
    """Celery adds handlers of its own, which would not hide secrets, unless something listens to this."""


def _register(name: str) -> None:
    @app.task(name=name, time_limit=TIME_LIMITS[TASKS[name][0]])
    def task(*arguments: object) -> None:
        perform(name, *arguments)


for _name in TASKS:
    _register(_name)
