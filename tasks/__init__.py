"""Celery's entry point: `celery -A tasks worker`, `beat` or `flower`."""

import sys

from app.errors import SetupError
from tasks.launching import exit_with, prepare_command

try:
    prepare_command(sys.argv)

    from app.foundation.queue import get_celery

    celery = get_celery()
    celery.config_from_object("celeryconfig", force=True)
except SetupError as error:
    exit_with(error)

from tasks import celery_internals, delivery, lifecycle, maintenance

celery.steps["consumer"].add(celery_internals.BatchedEvents)

__all__ = ["celery", "delivery", "lifecycle", "maintenance"]
