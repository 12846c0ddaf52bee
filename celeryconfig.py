"""Celery's settings for workers and beat. Those for sending, which every process needs, are in `queue`."""

from celery.schedules import crontab

from app.foundation import queue
from app.foundation.settings import get_settings

_settings = get_settings()

broker_connection_retry_on_startup = True
broker_connection_max_retries = None
broker_channel_error_retry = True

accept_content = ["json"]
result_backend_thread_safe = True  # Or each task's greenlet builds one of its own, to store nothing.

# Delivery tasks take at most one slot for each lane, so the rest is always free for maintenance.
worker_concurrency = _settings.worker_max_lanes + 200
worker_prefetch_multiplier = 1
worker_consumer = "tasks.celery_internals:Consumer"
worker_send_task_events = True
worker_cancel_long_running_tasks_on_connection_loss = False

timezone = _settings.webhook_timezone.key
beat_scheduler = "tasks.scheduler:Scheduler"
beat_schedule = {
    "sweep": {
        "task": queue.SWEEP,
        "schedule": _settings.webhook_sweep_seconds,
        "options": {"expires": max(60, 3 * _settings.webhook_sweep_seconds)},
    },
    "cleanup": {"task": queue.CLEANUP, "schedule": crontab(hour=queue.CLEANUP_HOUR, minute=0)},
}
