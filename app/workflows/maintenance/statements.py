from pathlib import Path

from app.domain.alerts.writes import ALERT_SQL
from app.domain.deliveries.statements import DUE
from app.foundation.statements import read_statements

CLEANUP_SQL = read_statements(Path(__file__).with_name("cleanup.sql"))
SWEEP_SQL = read_statements(Path(__file__).with_name("sweep.sql"), DUE, ALERT_SQL)
