"""What PostgreSQL keeps about the bridges' offsets. The offsets themselves are Kafka's."""

import logging

from app.domain.alerts.models import AlertKind
from app.domain.alerts.writes import raise_alert
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.statements import as_rows, run_alone, transaction
from app.workflows.intake.statements import SQL

log = logging.getLogger(__name__)


def read_first_ends() -> dict[str, dict[str, int]]:
    """Return where the partitions ended when the group first used each pattern with `latest`, oldest pattern first."""
    return {
        row.topic_pattern: row.ends for row in run_alone(SQL["read_first_ends"], group=get_settings().kafka_group_id)
    }


def store_first_ends(pattern: str, ends: dict[str, int]) -> None:
    run_alone(SQL["store_first_ends"], group=get_settings().kafka_group_id, pattern=pattern, ends=as_rows(ends))


def report_missed(topic: str, partition: int, next_offset: int, first_kept: int) -> None:
    count = first_kept - next_offset
    cause = Phrase("offsets_removed", first=next_offset, last=first_kept - 1, partition=partition)
    with transaction() as run:
        raise_alert(run, AlertKind.RECORDS_MISSED, topic, cause, count)
        run(SQL["count_missed"], count=count)
    log.error("Missed %d records of %s. %s", count, topic, cause)
