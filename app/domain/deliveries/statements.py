"""The SQL that changes deliveries, and that finds what is due."""

from pathlib import Path

from app.domain.alerts.writes import ALERT_SQL
from app.domain.sums.queries import SUM_SQL
from app.foundation.statements import read_statements

TRANSITIONS = read_statements(Path(__file__).with_name("transitions.sql"), ALERT_SQL, SUM_SQL)
DUE = read_statements(Path(__file__).with_name("due.sql"))
