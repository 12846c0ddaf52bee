"""The SQL that finds what is due on a lane, and the SQL that changes a lane."""

from pathlib import Path

from app.domain.alerts.writes import ALERT_SQL
from app.foundation.statements import read_statements

DUE = read_statements(Path(__file__).with_name("due.sql"))
LANE_SQL = read_statements(Path(__file__).with_name("transitions.sql"), DUE, ALERT_SQL)
