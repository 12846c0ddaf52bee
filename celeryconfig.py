"""Celery's settings, derived from ours."""

from celery.schedules import crontab

from app import queue
from app.config import get_settings

_settings = get_settings()

broker_url = _settings.redis_url
broker_connection_retry_on_startup = True
broker_connection_max_retries = None
broker_channel_error_retry = True
broker_pool_limit = 10
broker_transport_options = {
    # A countdown that outlives this is duplicated. Ours last ten minutes at most.
    "visibility_timeout": 3600,
    "socket_timeout": 3,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
    # Also how long a worker waits for an overdue BRPOP before it drops the connection as silent.
    "health_check_interval": 5,
    "max_connections": 64,
    "max_retries": 0,
}

accept_content = ["json"]
task_ignore_result = True
result_backend_thread_safe = True  # Or each task's greenlet builds one of its own, to store nothing.
task_publish_retry_policy = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
task_default_queue = queue.DELIVERY_QUEUE
task_queues = {
    name: {"exchange": name, "routing_key": name} for name in (queue.DELIVERY_QUEUE, queue.MAINTENANCE_QUEUE)
}
task_routes = {queue.DELIVER: {"queue": queue.DELIVERY_QUEUE}, "*": {"queue": queue.MAINTENANCE_QUEUE}}

# Delivery tasks take at most one slot for each lane, so the rest is always free for maintenance.
worker_concurrency = _settings.worker_max_lanes + 200
worker_prefetch_multiplier = 1
worker_consumer = "tasks.consumer:Consumer"
worker_send_task_events = True
worker_cancel_long_running_tasks_on_connection_loss = False

timezone = _settings.webhook_timezone.key
# No schedule file: beat keeps no state, so any number can run, from any folder.
beat_scheduler = "celery.beat:Scheduler"
beat_schedule = {
    "sweep": {
        "task": queue.SWEEP,
        "schedule": _settings.webhook_sweep_seconds,
        "options": {"expires": max(60, 3 * _settings.webhook_sweep_seconds)},
    },
    "cleanup": {"task": queue.CLEANUP, "schedule": crontab(hour=3, minute=0)},
}
