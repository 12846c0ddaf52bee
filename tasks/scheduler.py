"""Beat's scheduler. It keeps no state, so any number of beats can run, from any folder."""

from typing import Any

from celery import beat

from app.workflows.monitoring.probes import pulse

_MAX_SLEEP_SECONDS = 1


class Scheduler(beat.Scheduler):
    def tick(self, *arguments: Any, **options: Any) -> float:
        pulse.note_turn()
        return float(min(super().tick(*arguments, **options), _MAX_SLEEP_SECONDS))
