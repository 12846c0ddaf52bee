from pathlib import Path

from app.domain.lanes.statements import LANE_SQL
from app.foundation.statements import read_statements

CLEANUP_SQL = read_statements(Path(__file__).with_name("cleanup.sql"))
CLOCK_SQL = read_statements(Path(__file__).with_name("clock.sql"), LANE_SQL)
SWEEP_SQL = read_statements(Path(__file__).with_name("sweep.sql"), LANE_SQL)
