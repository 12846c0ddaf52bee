from pathlib import Path

from app.domain.lanes.statements import LANE_SQL
from app.foundation.statements import read_statements

MONITORING_SQL = read_statements(Path(__file__).with_name("monitoring.sql"), LANE_SQL)
